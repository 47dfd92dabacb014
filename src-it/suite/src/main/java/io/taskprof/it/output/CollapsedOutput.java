package io.taskprof.it.output;

/** Parses the output of {@code taskprof stacks}: one line {@code frame;frame weight} per stack. */
public final class CollapsedOutput {
  private CollapsedOutput() {}

  public static long sumWeights(String stacks) {
    return sumWeights(stacks, "");
  }

  /** Sums the weights of the lines of {@code stacks} that contain {@code substring}. */
  public static long sumWeights(String stacks, String substring) {
    return stacks
        .lines()
        .filter(line -> line.contains(substring))
        .mapToLong(CollapsedOutput::parseWeight)
        .sum();
  }

  public static long parseWeight(String line) {
    return Long.parseLong(line.substring(line.lastIndexOf(' ') + 1));
  }
}
