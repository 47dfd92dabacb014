package io.taskprof.report.job;

import static io.taskprof.report.job.TestProfileBuilder.cpu;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.MethodTiming;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.profile.compact.ProfileLimits;
import io.taskprof.profile.compact.StackReducer;
import io.taskprof.profile.compact.StackResampler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class JobBuilderTest {
  @Test
  void countsJvmOnceAndPrefersLaterCopy() {
    Profile early = TestProfileBuilder.createTypical("a", "node-1").buildProfile();
    Profile late =
        TestProfileBuilder.createTypical("a", "node-1")
            .snapshot(11, cpu(12, 4), Map.of())
            .buildProfile();
    assertThat(mergeProfiles(early, late, early).processCounters).isEqualTo(cpu(12, 4));
    assertThat(mergeProfiles(late, early).attempts).hasSize(3);
  }

  @Test
  void prefersDetailedCopyIfTimesAreEqual() {
    Profile full = TestProfileBuilder.createTypical("a", "node-1").buildProfile();
    Profile summary = ProfileLimits.SUMMARY.applyTo(full);
    assertThat(mergeProfiles(summary, full).hasSamples()).isTrue();
    assertThat(mergeProfiles(full, summary).hasSamples()).isTrue();
  }

  @Test
  void joinsStagesAndHostsAcrossJvms() {
    TestProfileBuilder master =
        new TestProfileBuilder("am", "node-1").property(PropertyKeys.APPLICATION_HOSTS, "5");
    master.builder.putStage(new StageInfo("map", "word count", 10, Map.of()));
    Job job =
        mergeProfiles(
            TestProfileBuilder.createTypical("a", "node-1").buildProfile(),
            TestProfileBuilder.createTypical("b", "node-2").buildProfile(),
            master.buildProfile());

    assertThat(job.stages)
        .extracting(stage -> stage.id, stage -> stage.name, stage -> stage.attemptTotals.counters)
        .containsExactly(tuple("map", "word count", cpu(8, 4)), tuple("reduce", "", cpu(4, 2)));
    assertThat(job.hosts)
        .extracting(host -> host.name, host -> host.jvms.size())
        .containsExactly(tuple("node-1", 2), tuple("node-2", 1));
    assertThat(job.computeRemainder()).isEqualTo(cpu(0.5, 1));
    assertThat(new Coverage(job))
        .extracting(
            coverage -> coverage.profiledAttempts,
            coverage -> coverage.missingAttempts,
            coverage -> coverage.profiledHosts,
            coverage -> coverage.totalHosts)
        .containsExactly(6L, 6L, 2, 5L);
  }

  @Test
  void qualifiesIdsOfSeveralApplications() {
    Job job =
        mergeProfiles(
            TestProfileBuilder.createTypical("a", "node-1")
                .property(PropertyKeys.APPLICATION_ID, "app1")
                .buildProfile(),
            TestProfileBuilder.createTypical("b", "node-1")
                .property(PropertyKeys.APPLICATION_ID, "app2")
                .buildProfile());

    assertThat(job.stages)
        .extracting(stage -> stage.id)
        .containsExactly("app1/map", "app2/map", "app1/reduce", "app2/reduce");
    assertThat(job.attempts.get(0).id).isEqualTo("app1/a-m0");
    assertThat(job.queryStacks(StackQuery.cpu().withStage("app1/map")).getTotal())
        .isEqualTo(6_000_000);
    assertThat(job.queryStacks(StackQuery.cpu().withStage("map")).getTotal()).isEqualTo(12_000_000);
  }

  @Test
  void mergesHistogramsTimingsAndSites() {
    Job job = mergeProfiles(createProfileWithTimings("a", 100), createProfileWithTimings("b", 200));

    assertThat(job.mergeHistograms().get(EncodedHistogram.GC_PAUSE))
        .extracting(Histogram::getTotalCount, Histogram::getMinValue, Histogram::getMaxValue)
        .containsExactly(2L, 100L, 200L);
    assertThat(job.mergeMethodTimings())
        .extracting(
            timing -> timing.calls,
            timing -> timing.selfNanos,
            timing -> timing.durations.toHistogram().getTotalCount())
        .containsExactly(tuple(2L, 300L, 2L));
    assertThat(job.mergeAllocationSites())
        .extracting(site -> site.allocatedBytes, site -> site.liveObjects)
        .containsExactly(tuple(300L, 2L));
  }

  @Test
  void downsamplesSnapshotsIndependentlyOfInputOrder() {
    List<Profile> profiles = new ArrayList<>();
    for (int jvm = 0; jvm < 300; jvm++) {
      TestProfileBuilder profile = new TestProfileBuilder("jvm" + jvm, "node-1");
      for (int second = 1; second <= 50 + jvm; second++) {
        profile.snapshot(second, cpu(second, 0), Map.of());
      }
      profiles.add(profile.buildProfile());
    }
    JobBuilder parallel = new JobBuilder();
    Job inOrder = mergeProfiles(profiles.toArray(Profile[]::new));
    Collections.reverse(profiles);
    profiles.parallelStream().forEach(parallel::add);

    assertThat(parallel.build().jvms.stream().map(jvm -> jvm.snapshots))
        .isEqualTo(inOrder.jvms.stream().map(jvm -> jvm.snapshots).toList());
    assertThat(inOrder.jvms).allSatisfy(jvm -> assertThat(jvm.snapshots).hasSizeBetween(16, 32));
    assertThat(inOrder.processCounters).isEqualTo(cpu(300 * 50 + 299 * 150, 0));
  }

  @Test
  void mergesStacksOverBudgetExceptForSlowAndRequiredAttempts() {
    TestProfileBuilder profile = new TestProfileBuilder("a", "node-1");
    for (int i = 0; i < 500; i++) {
      profile
          .attempt("t" + i, "s", 0, 1 + i, cpu(1, 0))
          .sample(
              TestProfileBuilder.createTaskScope("s", "t" + i), StackMetric.USER, "m" + i % 5, 1);
    }
    Job job = new JobBuilder(List.of("t7"), 20_000).add(profile.buildProfile()).build();

    assertThat(job.queryStacks(StackQuery.cpu()).rows)
        .hasSize(5)
        .allMatch(row -> row.getAmount() == 100_000_000);
    assertThat(
            Stream.of("t6", "t7", "t499")
                .map(id -> job.queryStacks(StackQuery.cpu().withAttempt(id)).getSampledTotal()))
        .containsExactly(0L, 1_000_000L, 1_000_000L);
    assertThat(job.countDiagnostics())
        .containsOnlyKeys(StackReducer.MERGED_MESSAGE, JobBuilder.HEAP_LIMIT_MESSAGE);
  }

  @Test
  void distinctStacksStayWithinBudgetAndPreserveMethodFractions() {
    long maxBytes = 1_000_000;
    JobBuilder builder = new JobBuilder(List.of(), maxBytes);
    Random random = new Random(5);
    Map<String, Long> expected = new HashMap<>();
    for (int jvm = 0; jvm < 200; jvm++) {
      WeightedStacks.Builder rows = new WeightedStacks.Builder();
      for (int sample = 0; sample < 100; sample++) {
        CallStack stack = CallStack.EMPTY;
        for (int depth = 0; depth < 100; depth++) {
          stack = stack.push("caller" + (depth < 80 ? depth : random.nextInt(3)));
        }
        String method = "method" + Math.min(9, (int) random.nextExponential());
        rows.add(stack.push(method), 10_000, 1);
        expected.merge(method, 10_000L, Long::sum);
      }
      TestProfileBuilder profile = new TestProfileBuilder("jvm" + jvm, "node-" + jvm % 10);
      profile.builder.addWeightedStacks(
          rows.build(0, jvm, TestProfileBuilder.createTaskScope("map", ""), StackMetric.USER));
      builder.add(profile.buildProfile());
    }
    Job job = builder.build();

    assertThat(
            StackResampler.estimateBytes(
                job.jvms.stream().flatMap(jvm -> jvm.profile.weightedStacks.stream()).toList()))
        .isLessThanOrEqualTo(maxBytes);
    StackQueryResult methods = job.queryStacks(StackQuery.cpu()).groupByInnermostFrames(1);
    assertThat(methods.getTotal()).isEqualTo(200_000_000);
    assertThat(methods.getSampleCount()).isEqualTo(20_000);
    assertThat(job.queryStacks(StackQuery.cpu().withHosts(List.of("node-3"))).getTotal())
        .isEqualTo(20_000_000);
    assertThat(methods.rows)
        .allSatisfy(row ->
            assertThat(row.getAmount())
                .isCloseTo(expected.get(row.stack.frame), within(6_000_000L)));
    assertThat(job.countDiagnostics())
        .containsOnlyKeys(StackReducer.RESAMPLED_MESSAGE, JobBuilder.HEAP_LIMIT_MESSAGE);
  }

  @Test
  void minimumSizeOfJvmDoesNotGrowWithItsStacks() {
    TestProfileBuilder profile = TestProfileBuilder.createTypical("a", "node-1");
    long expectedBytes = JobBuilder.estimateMinBytes(profile.buildProfile());
    for (int i = 0; i < 1_000; i++) {
      profile.sample(
          TestProfileBuilder.createTaskScope("map", ""), StackMetric.USER, "main;m" + i, 1);
    }

    assertThat(JobBuilder.estimateMinBytes(profile.buildProfile())).isEqualTo(expectedBytes);
  }

  @Test
  void replacedCopiesDoNotCauseResampling() {
    JobBuilder builder = new JobBuilder(List.of(), 10_000);
    for (int second = 1; second <= 500; second++) {
      builder.add(
          new TestProfileBuilder("a", "node-1")
              .sample(
                  TestProfileBuilder.createTaskScope("s", ""),
                  StackMetric.USER,
                  "main;m" + second,
                  1)
              .sample(
                  TestProfileBuilder.createTaskScope("s", ""), StackMetric.USER, "main;constant", 1)
              .snapshot(second, cpu(2, 0), Map.of())
              .buildProfile());
    }

    assertThat(builder.build().countDiagnostics()).isEmpty();
  }

  private static Profile createProfileWithTimings(String jvmId, long amount) {
    ProfileBuilder profile = new TestProfileBuilder(jvmId, "node-1").builder;
    Histogram values = EncodedHistogram.newHistogram();
    values.recordValue(amount);
    profile.addHistogram(EncodedHistogram.GC_PAUSE, EncodedHistogram.of(values));
    profile.setMethodTimings(
        List.of(new MethodTiming("a.B.c", 1, amount, amount, EncodedHistogram.of(values))));
    profile.setAllocationSites(
        List.of(new AllocationSite(CallStack.of("a.B.c", "byte[]"), amount, 1, amount, 1)));
    return profile.build();
  }

  private static Job mergeProfiles(Profile... profiles) {
    JobBuilder builder = new JobBuilder();
    Stream.of(profiles).forEach(builder::add);
    return builder.build();
  }
}
