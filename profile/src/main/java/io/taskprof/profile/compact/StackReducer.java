package io.taskprof.profile.compact;

import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.WeightedStacks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Reduces the stacks of one or more profiles to a common size limit. It merges their tables ({@link
 * WeightedStacks}) into fewer time periods and labels, applies {@link StackResampler}, and adds a
 * diagnostic to each profile that lost detail. Totals stay exact for each stage, phase, thread kind
 * and metric.
 */
public final class StackReducer {
  public static final String RESAMPLED_MESSAGE =
      "Stacks were resampled to fit a size limit, as if sampled less often. Totals are exact and fractions unbiased, but rare stacks may be missing.";
  public static final String MERGED_MESSAGE =
      "Stacks of shorter attempts were merged by stage to fit a size limit.";

  private static final int MAX_PERIODS = 4;
  private static final long MIN_PERIOD_MILLIS = 60_000;

  /** The number of attempts in each JVM that keep their own stacks at any limit. */
  private static final int MIN_SEPARATE_ATTEMPTS = 3;

  /** A table keeps at least one row, so the number of tables is limited to one per 2 KB. */
  private static final int BYTES_PER_TABLE = 2048;

  private static final int BYTES_PER_THREAD_NAME = 1024;
  private static final int MIN_THREAD_NAMES = 8;
  private static final int MAX_THREAD_NAMES = 100;

  private StackReducer() {}

  /**
   * Returns the reduced profiles in the same order.
   *
   * @param maxBytes for all profiles together; see {@link StackResampler#resample}
   * @param requiredAttempts ids of attempts that keep their own stacks, with or without the prefix
   *     {@code applicationId/}
   */
  public static List<Profile> reduce(
      List<Profile> profiles, long maxBytes, Set<String> requiredAttempts) {
    List<Profile> merged = new ArrayList<>(profiles.size());
    List<WeightedStacks> allTables = new ArrayList<>();
    for (Profile profile : profiles) {
      Profile next = mergeTables(profile, maxBytes / profiles.size(), requiredAttempts);
      merged.add(next);
      allTables.addAll(next.weightedStacks);
    }
    List<WeightedStacks> resampled = StackResampler.resample(allTables, maxBytes);
    List<Profile> reduced = new ArrayList<>(profiles.size());
    int start = 0;
    for (Profile profile : merged) {
      List<WeightedStacks> tables = resampled.subList(start, start + profile.weightedStacks.size());
      start += tables.size();
      Profile next = profile.withStacks(tables, profile.allocationSites);
      boolean lostRows = countRows(tables) < countRows(profile.weightedStacks);
      reduced.add(lostRows ? next.withDiagnostic(RESAMPLED_MESSAGE) : next);
    }
    return reduced;
  }

  public static long countRows(List<WeightedStacks> tables) {
    return tables.stream().mapToLong(WeightedStacks::size).sum();
  }

  /** Merges the tables of short attempts, then the time periods, until few enough tables remain. */
  private static Profile mergeTables(Profile profile, long maxBytes, Set<String> requiredAttempts) {
    List<WeightedStacks> tables = new ArrayList<>(profile.weightedStacks);
    limitThreadNames(tables, maxBytes);
    long maxGroups = maxBytes / BYTES_PER_TABLE;
    Map<List<Object>, List<WeightedStacks>> groups = groupByLabelsAndPeriod(tables, MAX_PERIODS);
    int separateCount = profile.attempts.size();
    long separateTableCount = countAttemptTables(tables);
    while (groups.size() > maxGroups && separateCount > MIN_SEPARATE_ATTEMPTS) {
      separateCount = Math.max(MIN_SEPARATE_ATTEMPTS, separateCount / 2);
      Set<String> retainedIds = selectAttempts(profile, separateCount, requiredAttempts);
      tables.replaceAll(table ->
          retainedIds.contains(table.labels.attempt)
              ? table
              : table.withLabels(table.labels.withAttempt("")));
      groups = groupByLabelsAndPeriod(tables, MAX_PERIODS);
    }
    if (groups.size() > maxGroups) {
      groups = groupByLabelsAndPeriod(tables, 1);
    }
    List<WeightedStacks> merged = new ArrayList<>(groups.size());
    for (List<WeightedStacks> group : groups.values()) {
      merged.add(group.size() == 1 ? group.get(0) : WeightedStacks.sum(group, group.get(0).labels));
    }
    Profile result = profile.withStacks(merged, profile.allocationSites);
    return countAttemptTables(tables) < separateTableCount
        ? result.withDiagnostic(MERGED_MESSAGE)
        : result;
  }

  private static long countAttemptTables(List<WeightedStacks> tables) {
    return tables.stream().filter(table -> !table.labels.attempt.isEmpty()).count();
  }

  /**
   * Relabels {@code tables} in place, keeping only the thread names with the most CPU time. Some
   * programs give each thread a unique name.
   */
  private static void limitThreadNames(List<WeightedStacks> tables, long maxBytes) {
    Map<String, Long> cpuByName = new HashMap<>();
    for (WeightedStacks table : tables) {
      boolean isCpu = table.metric == StackMetric.USER || table.metric == StackMetric.SYSTEM;
      cpuByName.merge(table.labels.thread, isCpu ? table.getTotal() : 0, Long::sum);
    }
    long maxNames =
        Math.max(MIN_THREAD_NAMES, Math.min(MAX_THREAD_NAMES, maxBytes / BYTES_PER_THREAD_NAME));
    Set<String> retainedNames =
        cpuByName.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .limit(maxNames)
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
    tables.replaceAll(table ->
        retainedNames.contains(table.labels.thread)
            ? table
            : table.withLabels(table.labels.withThread(SampleLabels.OTHER_THREADS)));
  }

  private static Set<String> selectAttempts(
      Profile profile, int count, Set<String> requiredAttempts) {
    Set<String> ids = new HashSet<>();
    ids.add(""); // The tables outside any attempt.
    profile.attempts.stream()
        .filter(attempt -> attempt.wallTimeHistogram == null)
        .sorted(AttemptCompactor.RETENTION_ORDER)
        .limit(count)
        .forEach(attempt -> ids.add(attempt.id));
    String prefix = profile.getProperty(PropertyKeys.APPLICATION_ID) + "/";
    for (String id : requiredAttempts) {
      ids.add(id.startsWith(prefix) ? id.substring(prefix.length()) : id);
    }
    return ids;
  }

  private static Map<List<Object>, List<WeightedStacks>> groupByLabelsAndPeriod(
      List<WeightedStacks> tables, int maxPeriods) {
    long firstMillis = tables.stream().mapToLong(table -> table.startMillis).min().orElse(0);
    long lastMillis = tables.stream().mapToLong(table -> table.endMillis).max().orElse(0);
    long periodMillis = Math.max(MIN_PERIOD_MILLIS, (lastMillis - firstMillis) / maxPeriods + 1);
    Map<List<Object>, List<WeightedStacks>> groups = new LinkedHashMap<>();
    for (WeightedStacks table : tables) {
      long period = (table.startMillis - firstMillis) / periodMillis;
      List<Object> key = Arrays.asList(table.labels, table.metric, period);
      groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(table);
    }
    return groups;
  }
}
