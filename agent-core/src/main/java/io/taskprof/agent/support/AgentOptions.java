package io.taskprof.agent.support;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An immutable set of valid option values. An invalid setting is logged and ignored. */
public final class AgentOptions {
  public static final AgentOptions DEFAULTS = new AgentOptions(new HashMap<AgentOption, String>());

  private final Map<AgentOption, String> explicitValues;

  private AgentOptions(Map<AgentOption, String> explicitValues) {
    this.explicitValues = explicitValues;
  }

  /** Returns these options, overridden by {@code text}: {@code name=value,name=value}. */
  public AgentOptions with(String text) {
    List<String> errors = new ArrayList<>();
    AgentOptions options = with(text, errors);
    for (String error : errors) {
      AgentLog.warn(error);
    }
    return options;
  }

  /** The messages added to {@code errors} never quote a value, which may be a secret. */
  AgentOptions with(String text, List<String> errors) {
    Map<AgentOption, String> values = new HashMap<>(explicitValues);
    for (String pair : text.split(",", -1)) {
      int separatorIndex = pair.indexOf('=');
      String name = (separatorIndex < 0 ? pair : pair.substring(0, separatorIndex)).trim();
      String value =
          separatorIndex >= 0
              ? pair.substring(separatorIndex + 1).trim()
              : name.equals("help") ? "y" : "";
      AgentOption option = findOption(name);
      if (option != null && option.accepts(value)) {
        values.put(option, value);
      } else if (option != null) {
        errors.add(
            "option " + name + " expects " + option.describeValidValues() + "; it is ignored");
      } else if (separatorIndex < 0
          && !name.isEmpty()
          && computeEditDistance(normalizeName(name), findClosestKey(name)) > 2) {
        // Most likely the remainder of a value that contains a comma.
        errors.add("options are name=value, separated by commas; text without = is ignored");
      } else if (!pair.trim().isEmpty()) {
        errors.add(
            "unknown option "
                + quoteName(name)
                + " is ignored; did you mean "
                + findClosestKey(name)
                + "?");
      }
    }
    return new AgentOptions(values);
  }

  /** Whether the user set {@code option} explicitly. */
  public boolean has(AgentOption option) {
    return explicitValues.containsKey(option);
  }

  /** Returns the value or the default, which is empty for a string option. */
  public String getString(AgentOption option) {
    return explicitValues.getOrDefault(option, option.defaultValue);
  }

  public boolean is(AgentOption option, String value) {
    return getString(option).equals(value);
  }

  public double getNumber(AgentOption option) {
    return Double.parseDouble(getString(option));
  }

  /** Returns how many of a stack's innermost frames keep their line numbers. */
  public int getLineCount() {
    return (int) Math.max(4, getNumber(AgentOption.DEPTH));
  }

  public boolean isMethodTimingEnabled() {
    return is(AgentOption.CPU, "times") || is(AgentOption.CPU, "old");
  }

  /** Whether an hprof option requests more than CPU samples and a text file. */
  public boolean needsHprofListeners() {
    return has(AgentOption.HEAP)
        || has(AgentOption.NET)
        || isMethodTimingEnabled()
        || is(AgentOption.MONITOR, "y")
        || is(AgentOption.FORMAT, "b")
        || is(AgentOption.DOE, "n")
        || is(AgentOption.VERBOSE, "y")
        || is(AgentOption.HELP, "y");
  }

  /** Returns the items of a value in which {@code +} is the separator. */
  public List<String> getList(AgentOption option) {
    return has(option)
        ? Arrays.asList(getString(option).split("\\+", -1))
        : Collections.<String>emptyList();
  }

  private static @Nullable AgentOption findOption(String name) {
    for (AgentOption option : AgentOption.values()) {
      if (option.key.equals(name)) {
        return option;
      }
    }
    return null;
  }

  private static String quoteName(String name) {
    return "\"" + name.substring(0, Math.min(name.length(), 24)).replaceAll("[^ -~]", "?") + "\"";
  }

  private static String normalizeName(String name) {
    return name.substring(0, Math.min(name.length(), 24)).toLowerCase(Locale.ROOT);
  }

  private static String findClosestKey(String name) {
    String normalized = normalizeName(name);
    AgentOption closest = AgentOption.FILE;
    for (AgentOption option : AgentOption.values()) {
      if (computeEditDistance(normalized, option.key)
          < computeEditDistance(normalized, closest.key)) {
        closest = option;
      }
    }
    return closest.key;
  }

  private static int computeEditDistance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        edits[i][j] =
            i == 0 || j == 0
                ? i + j
                : Math.min(
                    edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1),
                    1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
      }
    }
    return edits[a.length()][b.length()];
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AgentOptions
        && explicitValues.equals(((AgentOptions) other).explicitValues);
  }

  @Override
  public int hashCode() {
    return explicitValues.hashCode();
  }
}
