package io.taskprof.report.format;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Parts of the sentences of findings. */
public final class Phrases {
  private static final int MAX_NAMES = 5;

  private Phrases() {}

  /** Formats {@code template}, whose only conversion is {@code %s}, without loading locale data. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  public static String formatText(String template, Object... arguments) {
    return String.format(Locale.US, template, arguments);
  }

  /** Returns for example {@code a, b and c}, or {@code a, b, c, d and 12 more}. */
  public static String formatList(Collection<String> names) {
    List<String> listed = new ArrayList<>(names);
    if (listed.size() > MAX_NAMES) {
      listed = new ArrayList<>(listed.subList(0, MAX_NAMES - 1));
      listed.add(names.size() - listed.size() + " more");
    }
    int lastIndex = listed.size() - 1;
    return lastIndex < 1
        ? String.join("", listed)
        : String.join(", ", listed.subList(0, lastIndex)) + " and " + listed.get(lastIndex);
  }

  public static String formatStages(Collection<String> ids) {
    return (ids.size() == 1 ? "stage " : "stages ") + formatList(ids);
  }

  /** Returns NaN if {@code text} is not a number. */
  public static double parseDouble(String text) {
    try {
      return text.isEmpty() ? Double.NaN : Double.parseDouble(text);
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }
}
