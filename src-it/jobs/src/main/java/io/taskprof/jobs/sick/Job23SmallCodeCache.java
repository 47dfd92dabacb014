package io.taskprof.jobs.sick;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/**
 * {@code code-cache-full}: fills a small code cache in its first phase, so that the method of its
 * second phase is never compiled. The variants differ only in JVM flags. The separate segment for
 * adapters keeps the JVM from throwing VirtualMachineError when compiled code fills the rest.
 */
public final class Job23SmallCodeCache {
  private static final String SICK_FLAGS =
      "-XX:CompileThresholdScaling=0.05 -XX:-UseCodeCacheFlushing -XX:+SegmentedCodeCache -XX:NonNMethodCodeHeapSize=8m -XX:ReservedCodeCacheSize=10m";
  private static final String HEALTHY_FLAGS =
      "-XX:CompileThresholdScaling=0.05 -XX:-UseCodeCacheFlushing -XX:+SegmentedCodeCache -XX:NonNMethodCodeHeapSize=8m -XX:ReservedCodeCacheSize=240m";

  private Job23SmallCodeCache() {}

  public static void main(String[] arguments) throws Exception {
    Example.requireJvmFlags(Example.isSick(arguments) ? SICK_FLAGS : HEALTHY_FLAGS);
    for (int day = 0; day < 5_000; day++) {
      Example.sink = formatHeader(day).split("\\W+", -1).length;
    }
    // In a test, the start of JFR then fills whatever the first phase has left of the cache.
    while (!Example.isSamplingStarted()) {
      Thread.sleep(100);
    }
    Example.repeat(2, () -> Example.sink = Example.compute(1, 1_000_000));
  }

  private static String formatHeader(int day) {
    String date = DateTimeFormatter.ISO_ORDINAL_DATE.format(LocalDate.ofEpochDay(day));
    return String.format(Locale.ROOT, "%s %,d %e", date, day, BigDecimal.valueOf(day, 2));
  }
}
