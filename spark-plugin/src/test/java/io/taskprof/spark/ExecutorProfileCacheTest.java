package io.taskprof.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.profile.compact.StackReducer;
import io.taskprof.report.job.JobBuilder;
import io.taskprof.report.job.StackQuery;
import io.taskprof.report.job.StackQueryResult;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecutorProfileCacheTest {
  private static final int ATTEMPT_COUNT = 200;

  @Test
  void putReplacesPreviousProfileOfExecutor() throws IOException {
    ExecutorProfileCache cache = new ExecutorProfileCache(1 << 20);
    cache.put("1", new byte[] {1});
    cache.put("2", new byte[] {2});
    cache.put("1", new byte[] {3});

    assertThat(cache.getEncodedProfiles()).containsExactly(new byte[] {2}, new byte[] {3});
  }

  @ParameterizedTest
  @CsvSource({
    "Container killed by YARN for exceeding physical memory limits. 2 GB of 2 GB, container",
    "Container killed by YARN for exceeding memory limits. 2 GB of 2 GB physical memory used, container",
    "Container killed by YARN for exceeding memory limits. 9 GB of 4 GB virtual memory used, ''",
    "termination reason: OOMKilled, container",
    "Executor killed by driver., ''"
  })
  void marksOnlyExecutorThatWasKilledForMemory(String reason, String expected) throws IOException {
    ExecutorProfileCache cache = new ExecutorProfileCache(1 << 20);
    for (String id : List.of("1", "2")) {
      cache.put(id, ExecutorProfileCache.encode(createProfile(id), 1 << 20));
    }

    cache.recordRemoval("2", reason);

    assertThat(cache.getEncodedProfiles())
        .map(encoded -> cache.decodeWithKill(encoded).getProperty(PropertyKeys.MEMORY_FAILURE))
        .containsExactly("", expected);
  }

  @Test
  void reductionPreservesTotals() throws IOException {
    ExecutorProfileCache cache = fillCache(40_000, 40);

    assertThat(cache.getEvictedCount()).isZero();
    assertThat(cache.getEncodedProfiles()).hasSize(40);
    for (byte[] encodedProfile : cache.getEncodedProfiles()) {
      List<TaskAttempt> attempts = ExecutorProfileCache.decode(encodedProfile).attempts;
      assertThat(attempts.stream().mapToLong(attempt -> attempt.count).sum())
          .isEqualTo(ATTEMPT_COUNT);
      assertThat(attempts.stream().mapToLong(attempt -> attempt.counters.getUserNanos()).sum())
          .isEqualTo(ATTEMPT_COUNT * 1000);
    }
  }

  @Test
  void evictsOldestWhenSummariesExceedBudget() throws IOException {
    ExecutorProfileCache cache = fillCache(10_000, 60);

    List<byte[]> kept = cache.getEncodedProfiles();
    assertThat(cache.getEvictedCount()).isPositive().isEqualTo(60 - kept.size());
    assertThat(ExecutorProfileCache.decode(kept.get(kept.size() - 1)).jvmId).isEqualTo("jvm59");
  }

  @Test
  void reductionPreservesCompleteStacksAndMethodFractions() throws IOException {
    int executorCount = 20;
    long budgetBytes = 300_000;
    ExecutorProfileCache cache = new ExecutorProfileCache(budgetBytes);
    Random random = new Random(3);
    JobBuilder full = new JobBuilder();
    for (int i = 0; i < executorCount; i++) {
      Profile profile = createProfileWithStacks("jvm" + i, random);
      full.add(profile);
      cache.put("" + i, ExecutorProfileCache.encode(profile, cache.getQuotaBytes(executorCount)));
    }
    JobBuilder uploaded = new JobBuilder();
    for (byte[] encodedProfile : cache.getEncodedProfiles()) {
      uploaded.add(ExecutorProfileCache.decode(encodedProfile));
    }

    StackQueryResult expected = full.build().queryStacks(StackQuery.cpu());
    StackQueryResult actual = uploaded.build().queryStacks(StackQuery.cpu());
    assertThat(cache.getEncodedProfiles().stream().mapToLong(encoded -> encoded.length).sum())
        .isLessThanOrEqualTo(budgetBytes);
    assertThat(uploaded.build().countDiagnostics())
        .containsExactly(Map.entry(StackReducer.RESAMPLED_MESSAGE, executorCount));
    assertThat(actual.getTotal()).isEqualTo(expected.getTotal());
    assertThat(actual.getSampleCount()).isEqualTo(expected.getSampleCount());
    assertThat(actual.rows).allMatch(row -> row.stack.depth == 101);
    for (int rank = 0; rank < 3; rank++) {
      StackQueryResult.Row expectedMethod = expected.groupByInnermostFrames(1).rows.get(rank);
      StackQueryResult.Row actualMethod = actual.groupByInnermostFrames(1).rows.get(rank);
      assertThat(actualMethod.stack).isEqualTo(expectedMethod.stack);
      assertThat(actualMethod.getAmount())
          .isCloseTo(expectedMethod.getAmount(), within(expected.getTotal() / 100));
    }
  }

  /** 500 samples of 101 frames, nearly all distinct in their innermost 20. */
  private static Profile createProfileWithStacks(String id, Random random) {
    WeightedStacks.Builder rows = new WeightedStacks.Builder();
    for (int sample = 0; sample < 500; sample++) {
      CallStack stack = CallStack.EMPTY;
      for (int depth = 0; depth < 100; depth++) {
        stack = stack.push("Caller.call" + (depth < 80 ? depth : random.nextInt(3)));
      }
      rows.add(stack.push("Job.method" + (int) random.nextExponential()), 10_000, 1);
    }
    ProfileBuilder profile = new ProfileBuilder(id, 0);
    profile.addWeightedStacks(
        rows.build(
            0,
            random.nextInt(10_000),
            new SampleLabels("0", "", "", ThreadKind.TASK, "task"),
            StackMetric.USER));
    return profile.build();
  }

  /**
   * Adds profiles that exceed the quota, as those do that were encoded while there were few
   * executors.
   */
  private static ExecutorProfileCache fillCache(long budgetBytes, int executorCount)
      throws IOException {
    ExecutorProfileCache cache = new ExecutorProfileCache(budgetBytes);
    for (int i = 0; i < executorCount; i++) {
      cache.put("" + i, ExecutorProfileCache.encode(createProfile("jvm" + i), Long.MAX_VALUE));
      assertThat(cache.getEncodedProfiles().stream().mapToLong(encoded -> encoded.length).sum())
          .isLessThanOrEqualTo(budgetBytes);
    }
    return cache;
  }

  private static Profile createProfile(String id) {
    ProfileBuilder profile = new ProfileBuilder(id, 0);
    for (int i = 0; i < ATTEMPT_COUNT; i++) {
      profile.putAttempt(
          TaskAttempt.builder(id + "-" + i, "0")
              .outcome(Outcome.SUCCEEDED)
              .time(i, 1_000_000)
              .counters(Counters.ofCpu(1000, 0))
              .build());
    }
    return profile.build();
  }
}
