package io.taskprof.jobs.sick;

/** {@code exception-heavy}: detects each missing value by catching an exception. */
public final class Job25BadNumbers {
  private static final String[] FIELDS = {"1234", "n/a"};

  private Job25BadNumbers() {}

  public static void main(String[] arguments) throws Exception {
    boolean sick = Example.isSick(arguments);
    Example.repeat(
        2.5,
        () -> {
          for (int record = 0; record < 2_000; record++) {
            Example.sink = Example.compute(parse(FIELDS[record % 2], sick), 100);
          }
        });
  }

  private static int parse(String field, boolean sick) {
    if (!sick && !Character.isDigit(field.charAt(0))) {
      return -1;
    }
    try {
      return Integer.parseInt(field);
    } catch (NumberFormatException e) {
      return -1;
    }
  }
}
