package io.taskprof.profile.format;

import io.taskprof.profile.StackMetric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Selects the records that a reader needs. The others are recognised by their line prefix and not
 * parsed. A line with another member order or other white space is always parsed.
 */
public final class RecordFilter {
  /** Parses only the last {@code threads} record. The earlier ones are about 20% of a file. */
  public static final RecordFilter ALL =
      new RecordFilter(getLinePrefix("threads"), Collections.emptyList(), Collections.emptyList());

  private final String supersededPrefix;
  private final List<String> excludedPrefixes;
  private final List<String> otherMetricPrefixes;

  private RecordFilter(
      String supersededPrefix, List<String> excludedPrefixes, List<String> otherMetricPrefixes) {
    this.supersededPrefix = supersededPrefix;
    this.excludedPrefixes = excludedPrefixes;
    this.otherMetricPrefixes = otherMetricPrefixes;
  }

  /** Selects the stacks of {@code metrics}, and the final counters to which they are scaled. */
  public static RecordFilter forStacks(Set<StackMetric> metrics) {
    List<String> otherMetricPrefixes = new ArrayList<>();
    for (StackMetric other : EnumSet.complementOf(EnumSet.copyOf(metrics))) {
      otherMetricPrefixes.add(getLinePrefix("weights") + "\"metric\":\"" + other.key + "\",");
    }
    List<String> excluded = Arrays.asList("threads", "host", "distribution", "methods", "sites");
    excluded.replaceAll(RecordFilter::getLinePrefix);
    return new RecordFilter(getLinePrefix("tick"), excluded, otherMetricPrefixes);
  }

  /** Returns whether only the last record of the type of {@code line} is needed. */
  boolean isSupersededByLater(String line) {
    return line.startsWith(supersededPrefix);
  }

  boolean isExcluded(String line) {
    return excludedPrefixes.stream().anyMatch(line::startsWith);
  }

  /** Returns whether {@code line} has the stacks of a metric that was not requested. */
  boolean isOtherMetric(String line) {
    return otherMetricPrefixes.stream().anyMatch(line::startsWith);
  }

  private static String getLinePrefix(String type) {
    return "{\"type\":\"" + type + "\",";
  }
}
