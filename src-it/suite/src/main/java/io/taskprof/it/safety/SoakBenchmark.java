package io.taskprof.it.safety;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** {@code src-it/benchmark soak [JDK...]}: the memory that the agent adds over a soak of 75 s. */
public final class SoakBenchmark {
  private static final int SECONDS = 75;

  private SoakBenchmark() {}

  public static void main(String[] args) throws IOException {
    Map<String, SoakRun> runs = new LinkedHashMap<>();
    Path results = Files.createTempDirectory(Path.of("target"), "soak-").toAbsolutePath();
    try {
      for (String version : args.length == 0 ? new String[] {"17"} : args) {
        Jdk jdk = TestAssumptions.requireJdk(Integer.parseInt(version));
        runs.put(
            version, SoakRun.start(jdk, Files.createDirectory(results.resolve(version)), SECONDS));
      }
      System.out.println("MB added after each 10,000 attempts; the profiles are in " + results);
      runs.forEach((version, run) -> {
        List<SoakRun.MemoryOverhead> added = run.awaitOverhead();
        printRow("JDK " + version + " live heap", added, SoakRun.MemoryOverhead::liveHeap);
        printRow(
            "JDK " + version + " resident beyond heap",
            added,
            SoakRun.MemoryOverhead::residentBeyondHeap);
      });
    } finally {
      runs.values().forEach(SoakRun::close);
    }
  }

  private static void printRow(
      String title,
      List<SoakRun.MemoryOverhead> rows,
      ToDoubleFunction<SoakRun.MemoryOverhead> column) {
    System.out.printf(
        "%-28s%s%n",
        title,
        rows.stream()
            .map(row -> "%6.1f".formatted(column.applyAsDouble(row)))
            .collect(Collectors.joining()));
  }
}
