package io.taskprof.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.compact.ProfileLimits;
import io.taskprof.profile.format.ProfileFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

/** The fixture is the output of a released agent. Do not regenerate it: users keep such files. */
class Version1Test {
  @Test
  void readsEveryRecordType() throws IOException {
    Profile profile;
    try (InputStream in = getClass().getResourceAsStream("/version-1.jsonl")) {
      profile = ProfileFormat.read(in, Assertions::fail);
    }
    assertThat(profile.getProperty(PropertyKeys.HOST)).isEqualTo("node1");
    assertThat(profile.diagnostics).singleElement().asString().startsWith("unknown option");
    assertThat(profile.snapshots).hasSize(10);
    assertThat(profile.getLastSnapshot().process.getUserNanos()).isEqualTo(1_363_007_291);
    assertThat(profile.getLastSnapshot().getGauge(Gauge.THREADS)).isEqualTo(27);
    assertThat(profile.hostSnapshots).hasSize(4);
    assertThat(profile.stages.get(0).name).isEqualTo("parse");
    assertThat(profile.attempts)
        .extracting(attempt -> attempt.outcome)
        .containsExactly(Outcome.SUCCEEDED, Outcome.FAILED);
    TaskAttempt failed = profile.attempts.get(1);
    assertThat(failed.counters.getUserNanos()).isEqualTo(204_238_714);
    assertThat(failed.phases).extracting(phase -> phase.name).containsExactly("map", "sort");
    assertThat(failed.taskMetrics).containsEntry(TaskMetricKeys.RECORDS_IN, 100L);
    assertThat(failed.lastStack).hasToString("example.Fixture.main");
    assertThat(profile.threads)
        .anyMatch(thread -> thread.name.equals("main") && thread.kind == ThreadKind.TASK);
    assertThat(profile.weightedStacks.stream().mapToLong(WeightedStacks::getTotal).sum())
        .isEqualTo(9_417_116);
    assertThat(profile.histograms.get(EncodedHistogram.GC_PAUSE).toHistogram().getTotalCount())
        .isEqualTo(4);
    assertThat(profile.methodTimings)
        .anyMatch(timing -> timing.method.equals("example.Fixture.parse") && timing.calls == 200);
    assertThat(profile.allocationSites).anyMatch(site -> site.stack.frame.equals("byte[]"));
  }

  @Test
  void readsAndReducesStacksThatEndInPruned() throws IOException {
    String text =
        """
        {"type":"taskprof","version":1,"jvm":"a","start":0}
        {"type":"stacks","first":1,"frames":["Job.main","[pruned]"],"nodes":[0,0,0,1,1,0]}
        {"type":"weights","metric":"user","start":0,"end":9,"kind":"task","rows":[2,1500,3]}
        """;
    Profile profile =
        ProfileFormat.read(new ByteArrayInputStream(text.getBytes(UTF_8)), Assertions::fail);

    WeightedStacks table = ProfileLimits.COMPACT.applyTo(profile).weightedStacks.getFirst();
    assertThat(table.getStack(0)).hasToString("Job.main;[pruned]");
    assertThat(table.getTotal()).isEqualTo(1500);
  }

  @Test
  void readsIoWaitWithoutStackAsUnknownWait() throws IOException {
    String text =
        """
        {"type":"taskprof","version":1,"jvm":"a","start":0}
        {"type":"stacks","first":1,"frames":["Job.read","[unsampled]"],"nodes":[0,0,0,0,1,0]}
        {"type":"weights","metric":"ioWait","start":0,"end":9,"kind":"task","rows":[1,20,3,2,70,0]}
        """;
    Profile profile =
        ProfileFormat.read(new ByteArrayInputStream(text.getBytes(UTF_8)), Assertions::fail);

    assertThat(profile.weightedStacks)
        .map(table -> table.metric.key + " " + table.getStack(0) + " " + table.getTotal())
        .containsExactly("ioWait Job.read 20", "unknownWait [unsampled] 70");
  }
}
