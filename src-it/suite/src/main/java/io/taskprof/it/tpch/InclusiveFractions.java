package io.taskprof.it.tpch;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** For each Java method, the fraction of the total weight whose stacks contain it. */
final class InclusiveFractions {
  /** A method is compared if its fraction is at least this in either profile. */
  static final double MIN_FRACTION = 0.05;

  /** Labels such as {@code [pruned]}, and frames that JFR hides but async-profiler shows. */
  private static final Pattern IGNORED_FRAME =
      Pattern.compile(
          "^\\[|\\$\\$Lambda|^java\\.lang\\.invoke\\.(LambdaForm\\$|\\w+\\$Holder\\.)"
              + "|^java\\.lang\\.Thread\\.runWith$"
              + "|^jdk\\.internal\\.reflect\\.Direct\\w+Accessor\\.invokeImpl$");

  /** The serial numbers in Spark's generated methods, as in {@code hashAgg_doConsume_0$}. */
  private static final Pattern GENERATED_METHOD =
      Pattern.compile("^(.*\\.GeneratedClass\\b.*\\.\\w+?)[\\d_$]+$");

  /** The absolute differences of two profiles' fractions, over the methods that are compared. */
  record Difference(
      double mean,
      double max,
      String worstMethod,
      double worstFraction,
      double worstReferenceFraction) {}

  private final Map<String, Double> weightByMethod = new HashMap<>();
  private double totalWeight;

  /**
   * Adds a stack of {@code package.Class.method} frames. A recursive method counts once, and a
   * stack that has only ignored frames does not count.
   */
  void addStack(List<String> frames, double weight) {
    List<String> methods =
        frames.stream()
            .filter(frame -> !IGNORED_FRAME.matcher(frame).find())
            .map(frame -> GENERATED_METHOD.matcher(frame).replaceFirst("$1"))
            .distinct()
            .toList();
    methods.forEach(method -> weightByMethod.merge(method, weight, Double::sum));
    totalWeight += methods.isEmpty() ? 0 : weight;
  }

  double getTotalWeight() {
    return totalWeight;
  }

  double getFraction(String method) {
    return weightByMethod.getOrDefault(method, 0.0) / totalWeight;
  }

  /** Returns empty if either profile has no stacks. */
  Optional<Difference> compareWith(InclusiveFractions reference) {
    if (totalWeight == 0 || reference.totalWeight == 0) {
      return Optional.empty();
    }
    List<String> methods =
        Stream.concat(weightByMethod.keySet().stream(), reference.weightByMethod.keySet().stream())
            .distinct()
            .filter(method ->
                Math.max(getFraction(method), reference.getFraction(method)) >= MIN_FRACTION)
            .sorted()
            .toList();
    double sum = methods.stream().mapToDouble(method -> getDistance(reference, method)).sum();
    return methods.stream()
        .max(Comparator.comparingDouble(method -> getDistance(reference, method)))
        .map(worst ->
            new Difference(
                sum / methods.size(),
                getDistance(reference, worst),
                worst,
                getFraction(worst),
                reference.getFraction(worst)));
  }

  private double getDistance(InclusiveFractions reference, String method) {
    return Math.abs(getFraction(method) - reference.getFraction(method));
  }
}
