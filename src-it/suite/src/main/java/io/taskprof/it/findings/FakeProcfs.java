package io.taskprof.it.findings;

import io.taskprof.it.launch.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A copy of a /proc and /sys template in resources/hosts, with editable settings and counters. */
final class FakeProcfs implements AutoCloseable {
  static final String CLOCKSOURCE =
      "sys/devices/system/clocksource/clocksource0/current_clocksource";

  private static final Path TEMPLATES =
      Project.ROOT.resolve("src-it/suite/src/test/resources/hosts");

  final Path root;

  private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();

  /**
   * @param template {@code rhel6} or {@code current}
   */
  FakeProcfs(String template, Path parent) throws IOException {
    root = Files.createTempDirectory(parent, template);
    Path source = TEMPLATES.resolve(template);
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        writeFile(source.relativize(file).toString(), Files.readString(file).strip());
      }
    }
  }

  /** Replaces {@code file} atomically, so that a concurrent reader never sees partial content. */
  FakeProcfs writeFile(String file, String text) {
    try {
      Files.createDirectories(root.resolve(file).getParent());
      Path temporaryFile = Files.writeString(Files.createTempFile(root, "next", ""), text + "\n");
      Files.move(temporaryFile, root.resolve(file), StandardCopyOption.ATOMIC_MOVE);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  FakeProcfs withSlowClock() {
    return writeFile(CLOCKSOURCE, "hpet")
        .writeFile("call-costs", "clockCallNanos 1200\nsystemCallNanos 140");
  }

  /** Changes two settings without changing the counters that would show an effect. */
  FakeProcfs withIrrelevantDifferences() {
    return writeFile("proc/sys/vm/zone_reclaim_mode", "1")
        .writeFile("proc/sys/kernel/osrelease", "6.6.0");
  }

  /**
   * Increases the number after the first {@code label} in {@code file} by {@code perSecond}, until
   * closed.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // If the task fails, so does the test that uses it.
  FakeProcfs incrementContinuously(String file, String label, long perSecond) {
    Pattern counter = Pattern.compile("(?<=" + Pattern.quote(label) + ")\\d+");
    long startNanos = System.nanoTime();
    scheduler.scheduleWithFixedDelay(
        () -> {
          long value = 1_000_000 + Math.round(perSecond * ((System.nanoTime() - startNanos) / 1e9));
          writeFile(file, counter.matcher(readFile(file)).replaceFirst(Long.toString(value)));
        },
        0,
        100,
        TimeUnit.MILLISECONDS);
    return this;
  }

  private String readFile(String file) {
    try {
      return Files.readString(root.resolve(file)).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws InterruptedException {
    scheduler.shutdown();
    scheduler.awaitTermination(1, TimeUnit.MINUTES);
  }
}
