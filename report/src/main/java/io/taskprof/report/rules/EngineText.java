package io.taskprof.report.rules;

import io.taskprof.profile.EngineType;
import io.taskprof.report.format.Phrases;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A text, usually a remedy, with variants for engines, cluster managers and settings. The first
 * variant that applies to a job is selected, so add the most specific first. Immutable.
 */
public final class EngineText {
  private interface Variant {
    /** Returns null if this variant does not apply. */
    @Nullable String getText(EngineConfig config);
  }

  private final String defaultText;
  private final List<Variant> variants;

  private EngineText(String defaultText, List<Variant> variants) {
    this.defaultText = defaultText;
    this.variants = variants;
  }

  /** {@code defaultText} is selected if no variant applies. */
  public static EngineText withDefault(String defaultText) {
    return new EngineText(defaultText, Collections.emptyList());
  }

  /** {@code text} must be valid in all versions of {@code engine}, whatever their settings. */
  public EngineText with(EngineType engine, String text) {
    return withVariant(config -> config.deployment.engine == engine ? text : null);
  }

  public EngineText withYarn(String text) {
    return withVariant(config -> config.isOnYarn() ? text : null);
  }

  public EngineText withKubernetes(String text) {
    return withVariant(config -> config.isOnKubernetes() ? text : null);
  }

  /**
   * Adds a variant that applies if the job's engine version has all settings of {@code advice}, and
   * some of them are not in force. Only those replace the {@code %s} in {@code template}, as in
   * {@code a=1 and b=2}.
   */
  public EngineText withSettings(String template, SettingAdvice... advice) {
    return withVariant(config -> {
      List<String> assignments = new ArrayList<>();
      for (SettingAdvice item : advice) {
        if (!config.hasSetting(item.setting)) {
          return null;
        } else if (item.isChange(config)) {
          assignments.add(item.formatAssignment());
        }
      }
      return assignments.isEmpty()
          ? null
          : Phrases.formatText(template, Phrases.formatList(assignments));
    });
  }

  private EngineText withVariant(Variant variant) {
    List<Variant> extended = new ArrayList<>(variants);
    extended.add(variant);
    return new EngineText(defaultText, extended);
  }

  /** Returns the text for the job of {@code context}. */
  public String select(RuleContext context) {
    EngineConfig config = new EngineConfig(context);
    for (Variant variant : variants) {
      String text = variant.getText(config);
      if (text != null) {
        return text;
      }
    }
    return defaultText;
  }
}
