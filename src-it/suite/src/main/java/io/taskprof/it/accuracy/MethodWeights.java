package io.taskprof.it.accuracy;

import io.taskprof.it.output.CollapsedOutput;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Weights by workload method, and the error between two sets of them. */
public final class MethodWeights {
  private static final Pattern METHOD =
      Pattern.compile("accuracy[./]WorkloadMethods\\.([a-z]\\w+)(?:[;_ (]|$)");

  private MethodWeights() {}

  /** Parses the lines {@code label method number} of the workload's {@code stdout}. */
  public static Map<String, Double> parseOutput(String label, String stdout) {
    return stdout
        .lines()
        .map(line -> line.split(" "))
        .filter(fields -> fields[0].equals(label))
        .collect(
            Collectors.toMap(
                fields -> fields[1],
                fields -> Double.valueOf(fields[2]),
                Double::sum,
                TreeMap::new));
  }

  /** Sums collapsed {@code stacks} by workload method. Stacks without such a method are ignored. */
  public static Map<String, Double> parseCollapsed(String stacks) {
    Map<String, Double> weights = new TreeMap<>();
    stacks
        .lines()
        .forEach(line -> {
          Matcher method = METHOD.matcher(line);
          if (method.find()) {
            weights.merge(method.group(1), (double) CollapsedOutput.parseWeight(line), Double::sum);
          }
        });
    return weights;
  }

  /**
   * Returns the total variation distance: half the summed absolute difference of the methods'
   * fractions. It is 0 for equal distributions and 1 for disjoint ones.
   */
  public static double computeError(Map<String, Double> expected, Map<String, Double> reported) {
    double sum = 0;
    for (String method : expected.keySet()) {
      sum += Math.abs(getFraction(expected, method) - getFraction(reported, method));
    }
    return getTotal(reported) == 0 ? 1 : sum / 2;
  }

  public static double getFraction(Map<String, Double> weights, String method) {
    return weights.getOrDefault(method, 0.0) / Math.max(1e-9, getTotal(weights));
  }

  public static double getTotal(Map<String, Double> weights) {
    return weights.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** Returns each method's {@code cpu} multiplied by its fraction of system time. */
  public static Map<String, Double> computeSystemTimes(
      Map<String, Double> cpu, Map<String, Double> systemFractions) {
    Map<String, Double> system = new TreeMap<>();
    cpu.forEach((method, micros) -> system.put(method, micros * systemFractions.get(method)));
    return system;
  }
}
