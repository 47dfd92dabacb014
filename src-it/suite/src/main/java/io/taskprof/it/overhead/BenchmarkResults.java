package io.taskprof.it.overhead;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One workload's metrics, each with one value per pair of runs. */
final class BenchmarkResults {
  static final String HEADER =
      "| Workload | Configuration | Metric | Median | Range | Pairs |\n|---|---|---|--:|--:|--:|";

  private final Map<String, List<Double>> values = new LinkedHashMap<>();

  void add(ProfilerConfig config, String metric, double value) {
    values.computeIfAbsent(config + " | " + metric, _ -> new ArrayList<>()).add(value);
  }

  /** Adds the percentage by which {@code profiled} exceeds {@code baseline}. */
  void addPercentIncrease(ProfilerConfig config, String metric, double baseline, double profiled) {
    add(config, metric + ", %", 100 * (profiled / baseline - 1));
  }

  void print(String workload) {
    values.forEach((name, samples) -> {
      Collections.sort(samples);
      int size = samples.size();
      System.out.printf(
          Locale.ROOT,
          "| %s | %s | %.2f | %.2f to %.2f | %d |%n",
          workload,
          name,
          (samples.get(size / 2) + samples.get((size - 1) / 2)) / 2,
          samples.get(0),
          samples.get(size - 1),
          size);
    });
  }
}
