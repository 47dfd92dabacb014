package io.taskprof.agent.support;

/** An option's key, default and valid values. docs/options.md describes each one. */
public enum AgentOption {
  CPU("cpu", "samples", "samples|times|old|y|n"),
  HEAP("heap", "", "sites|dump|all"),
  MONITOR("monitor", "n", "y|n"),
  DEPTH("depth", "4", 0, 1024),
  INTERVAL("interval", "10", 1, 60_000),
  CUTOFF("cutoff", "0.0001", 0, 1),
  LINENO("lineno", "y", "y|n"),
  THREAD("thread", "n", "y|n"),
  FORMAT("format", "a", "a|b"),
  FILE("file"),
  NET("net"),
  DOE("doe", "y", "y|n"),
  FORCE("force", "n", "y|n"),
  VERBOSE("verbose", "n", "y|n"),
  HELP("help", "n", "y|n"),
  MSA("msa", "n", "y|n"),
  GC_OKAY("gc_okay", "y", "y|n"),
  PRIMFIELDS("primfields", "y", "y|n"),
  PRIMARRAYS("primarrays", "y", "y|n"),

  LEVEL("level", "full", "full|counters"),
  DELAY("delay", "0", 0, 1e7),
  MAXSIZE("maxsize", "32", 0.1, 512),
  HOST("host"),
  INCLUDE("include"),
  HOSTS("hosts"),
  TRIGGER("trigger", "0", 0, 100),
  ROOT("root"),
  COPY("copy"),
  FRACTION("fraction", "1", 0, 1),
  STAGES("stages"),
  REFRESH("refresh", "300", 1, 1e7);

  public final String key;
  final String defaultValue;
  private final String choices;
  private final double min;
  private final double max;

  /** An option that accepts any non-empty string. */
  AgentOption(String key) {
    this(key, "", "", 0, 0);
  }

  AgentOption(String key, String defaultValue, String choices) {
    this(key, defaultValue, choices, 0, 0);
  }

  AgentOption(String key, String defaultValue, double min, double max) {
    this(key, defaultValue, "", min, max);
  }

  AgentOption(String key, String defaultValue, String choices, double min, double max) {
    this.key = key;
    this.defaultValue = defaultValue;
    this.choices = choices;
    this.min = min;
    this.max = max;
  }

  /**
   * Whether the profile records the value, because it affects the format of {@code profile.out}.
   * None of these options can hold a secret.
   */
  public boolean isRecorded() {
    return compareTo(THREAD) <= 0;
  }

  boolean accepts(String value) {
    if (max > min) {
      try {
        double number = Double.parseDouble(value);
        boolean requiresInteger = this == DEPTH || this == INTERVAL;
        // parseDouble would read "1d", meant as one day, as 1.0.
        boolean endsWithDigit = Character.isDigit(value.charAt(value.length() - 1));
        return endsWithDigit
            && number >= min
            && number <= max
            && (!requiresInteger || value.equals(Long.toString((long) number)));
      } catch (NumberFormatException notANumber) {
        return false;
      }
    }
    return !value.isEmpty()
        && (choices.isEmpty()
            || (value.indexOf('|') < 0 && ("|" + choices + "|").contains("|" + value + "|")));
  }

  /** Completes "expects ...". */
  String describeValidValues() {
    if (max > min) {
      return (this == DEPTH || this == INTERVAL ? "an integer from " : "a number from ")
          + formatNumber(min)
          + " to "
          + formatNumber(max);
    }
    return choices.isEmpty() ? "a value" : choices;
  }

  private static String formatNumber(double number) {
    return number == Math.rint(number) ? Long.toString((long) number) : Double.toString(number);
  }
}
