package io.taskprof.agent.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.taskprof.agent.support.AgentOptions;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.profile.compact.StackReducer;
import io.taskprof.profile.compact.StackResampler;
import io.taskprof.profile.format.ProfileFormat;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.StackQuery;
import io.taskprof.report.job.StackQueryResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ProfileLogTest {
  @TempDir Path directory;
  private final ProfileLog log = new ProfileLog("jvm", 0, 77);

  @Test
  void fileStaysWithinMaxSizeWithExactTotals() throws IOException {
    AgentOptions options = createOptions("profile.out,maxsize=0.1");
    for (int i = 1; i <= 4_000; i++) {
      recordAttempt(i);
      if (i % 50 == 0) {
        log.write(options);
        assertThat(Files.size(directory.resolve("profile.jsonl"))).isLessThanOrEqualTo(104_857);
      }
    }
    Profile profile = readProfile("profile.jsonl");
    assertThat(profile.diagnostics).anyMatch(note -> note.contains("reached its size cap"));
    assertThat(profile.attempts.stream().mapToLong(attempt -> attempt.count).sum())
        .isEqualTo(4_000);
    assertThat(
            profile.attempts.stream().mapToLong(attempt -> attempt.counters.getUserNanos()).sum())
        .isEqualTo(8_002_000);
    assertThat(profile.weightedStacks.stream().mapToLong(WeightedStacks::getTotal).sum())
        .isEqualTo(8_002_000);
  }

  @Test
  void memoryStaysBoundedAndUnbiasedWhenEveryStackIsDistinct() {
    AgentOptions options = createOptions("profile.out");
    SampleLabels scope = new SampleLabels("", "", "", ThreadKind.TASK, "main");
    Random random = new Random(9);
    for (int flush = 0; flush < 40; flush++) {
      WeightedStacks.Builder rows = new WeightedStacks.Builder();
      for (int sample = 0; sample < 500; sample++) {
        CallStack stack = CallStack.EMPTY;
        for (int depth = 0; depth < 30; depth++) {
          stack = stack.push("Caller.call" + random.nextInt(4));
        }
        rows.add(stack.push(flush < 10 ? "Job.early" : "Job.late"), 10_000, 1);
      }
      log.addWeightedStacks(
          rows.build(27_000L * flush, 27_000L * (flush + 1), scope, StackMetric.USER));
      log.write(options);
      assertThat(StackResampler.estimateBytes(log.getProfile().weightedStacks))
          .isLessThan(4_000_000);
    }

    StackQueryResult methods =
        Job.of(log.getProfile()).queryStacks(StackQuery.cpu()).groupByInnermostFrames(1);
    assertThat(methods.getSampleCount()).isEqualTo(20_000);
    assertThat(methods.rows).map(row -> row.stack.frame).containsExactly("Job.late", "Job.early");
    assertThat(methods.rows.getLast().getAmount()).isCloseTo(50_000_000, withinPercentage(1));
    assertThat(log.getProfile().diagnostics).containsExactly(StackReducer.RESAMPLED_MESSAGE);
  }

  @Test
  void rewritesFileAfterDeletionOrOptionChange() throws IOException {
    recordAttempt(1);
    log.write(createOptions("a.out"));
    Files.delete(directory.resolve("a.jsonl"));
    recordAttempt(2);
    log.write(createOptions("a.out"));
    assertThat(readProfile("a.jsonl").attempts).hasSize(2);

    log.write(createOptions("b.out"));
    assertThat(readProfile("b.jsonl").weightedStacks).hasSize(2);
    assertThat(directory.toFile().list()).containsExactly("b.jsonl");
  }

  @Test
  void forceKeepsFileThatIsNotAProfile() throws IOException {
    Files.writeString(directory.resolve("input.jsonl"), "{\"mine\":1}");
    log.write(createOptions("input.txt,force=y"));
    assertThat(directory.resolve("input.jsonl")).hasContent("{\"mine\":1}");
    assertThat(readProfile("input-77.jsonl").jvmId).isEqualTo("jvm");
  }

  @Test
  void forceKeepsTheProfileOfAnotherHostUntilItEndsOrIsIdle() throws IOException {
    String header = "{\"type\":\"taskprof\",\"version\":1,\"jvm\":\"other-0-a\",\"start\":0}\n";
    Files.writeString(directory.resolve("running.jsonl"), header);
    Files.writeString(
        directory.resolve("ended.jsonl"),
        header + "{\"type\":\"facts\",\"values\":{\"end\":\"exit\"}}\n");
    Files.setLastModifiedTime(
        Files.writeString(directory.resolve("idle.jsonl"), header),
        FileTime.fromMillis(System.currentTimeMillis() - 2 * StaleProfiles.IDLE_TIMEOUT_MILLIS));
    for (String baseName : List.of("running", "ended", "idle")) {
      new ProfileLog("jvm", 0, 77).write(createOptions(baseName + ".out,force=y"));
    }
    assertThat(directory.resolve("running.jsonl")).hasContent(header);
    for (String name : List.of("running-77.jsonl", "ended.jsonl", "idle.jsonl")) {
      assertThat(readProfile(name).jvmId).isEqualTo("jvm");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void forceReplacesTheProfileOfAKilledJvmOfThisHost() throws IOException {
    String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).trim();
    Files.writeString(
        directory.resolve("a.jsonl"),
        "{\"type\":\"taskprof\",\"version\":1,\"jvm\":\"" + host + "-0-a\",\"start\":0}\n");
    new ProfileLog("jvm", 0, 77).write(createOptions("a.out,force=y"));
    assertThat(readProfile("a.jsonl").jvmId).isEqualTo("jvm");
  }

  @Test
  void changesBaseNameIfAnotherJvmReplacesTheProfile() throws IOException {
    recordAttempt(1);
    log.write(createOptions("a.out"));
    Files.delete(directory.resolve("a.jsonl"));
    new ProfileLog("other", 0, 78).write(createOptions("a.out"));
    recordAttempt(2);
    log.write(createOptions("a.out"));
    assertThat(readProfile("a.jsonl").jvmId).isEqualTo("other");
    assertThat(readProfile("a-77.jsonl").attempts).hasSize(2);
  }

  @Test
  void claimRejectsNonRegularFile() throws IOException {
    Path link =
        Files.createSymbolicLink(directory.resolve("stdout"), directory.resolve("elsewhere"));
    assertThatIOException()
        .isThrownBy(() -> ProfileFiles.claim(link, 77, true))
        .withMessage("not a regular file");
  }

  private void recordAttempt(int i) {
    String stage = "stage" + i / 10;
    log.putAttempt(
        TaskAttempt.builder("a" + i, stage)
            .outcome(Outcome.SUCCEEDED)
            .time(i, i * 1000L)
            .counters(Counters.ofCpu(i, 0))
            .build());
    SampleLabels scope = new SampleLabels(stage, "a" + i, "", ThreadKind.TASK, "thread" + i);
    log.addWeightedStacks(
        new WeightedStacks.Builder()
            .add(CallStack.of("Main.main", "Generated" + i + ".run"), i, 1)
            .build(i, i + 1, scope, StackMetric.USER));
  }

  private AgentOptions createOptions(String fileAndOptions) {
    return AgentOptions.DEFAULTS.with("file=" + directory + "/" + fileAndOptions);
  }

  private Profile readProfile(String name) throws IOException {
    try (InputStream in = Files.newInputStream(directory.resolve(name))) {
      return ProfileFormat.read(in, Assertions::fail);
    }
  }
}
