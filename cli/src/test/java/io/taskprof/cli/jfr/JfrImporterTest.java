package io.taskprof.cli.jfr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Profile;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Exact weights for recordings with known content, on a machine of 4 cores. */
class JfrImporterTest {
  private static final String RUNNABLE = "STATE_RUNNABLE";
  private static final String SLEEPING = "STATE_SLEEPING";

  @TempDir Path directory;
  private final List<String> warnings = new ArrayList<>();

  @Test
  void jdkSampleUsesPeriodInEffectAtItsTime() throws IOException {
    ChunkWriter chunk =
        new ChunkWriter(0, 1000)
            .addSamples(0, 10, "main", RUNNABLE, "A.early")
            .addSamples(500, 10, "main", RUNNABLE, "A.late")
            .addSetting(500, "jdk.ExecutionSample", "period", "5 ms")
            .addSetting(1, "jdk.ExecutionSample", "period", "20 ms");

    assertThat(getMillis(readChunks(chunk), StackMetric.USER))
        .containsOnly(entry("A.early", 200L), entry("A.late", 50L));
  }

  @Test
  void sampleOfUnknownWeightIsSkippedWithWarning() throws IOException {
    Profile profile =
        readChunks(
            new ChunkWriter(0, 1000).addSamples(0, 10, "main", RUNNABLE, "A.run"),
            createAsyncChunk(1000, "A.run"),
            createAsyncChunk(2000, "A.run", "event=cache-misses", "interval=1000"));

    assertThat(profile.weightedStacks).isEmpty();
    assertThat(profile.getLastSnapshot().process.has(Counter.USER_NANOS)).isFalse();
    assertThat(profile.diagnostics).containsAll(warnings);
    assertThat(warnings)
        .satisfiesExactly(
            warning -> assertThat(warning).contains("enable the event jdk.ActiveSetting"),
            warning -> assertThat(warning).contains("lacks its first chunk"),
            warning -> assertThat(warning).contains("does not measure time"));
  }

  @Test
  void eachConcatenatedRecordingKeepsItsConstantsAndSettings() throws IOException {
    ChunkWriter first = createAsyncChunk(0, "A.first", "event=cpu", "interval=0");
    Profile profile =
        readChunks(
            first,
            createAsyncChunk(1000, "A.continued"),
            first,
            createAsyncChunk(60_000, "A.second", "event=itimer", "interval=4000000"),
            createAsyncChunk(61_000, "A.third", "event=wall", "interval=0"));

    assertThat(getMillis(profile, StackMetric.USER))
        .containsOnly(
            entry("A.first", 200L),
            entry("A.continued", 200L),
            entry("A.second", 80L),
            entry("A.third", 1000L));
    assertThat(profile.attempts.getFirst().wallNanos).isEqualTo(4_000_000_000L);
  }

  @Test
  void concatenatedJvmsAreSeparateAttempts() throws IOException {
    Profile profile =
        readChunks(
            createAsyncChunk(0, "A.run", "event=cpu", "interval=0")
                .addEvent("jdk.JVMInformation", 0, 7, "A secret")
                .addEvent("jdk.CPULoad", 1000, 0.25f, 0f),
            createAsyncChunk(1, "B.run", "event=cpu", "interval=0")
                .addEvent("jdk.JVMInformation", 1, 8, "B secret")
                .addEvent("jdk.CPULoad", 1001, 0.5f, 0f));

    assertThat(profile.attempts).extracting(attempt -> attempt.stage).containsExactly("A", "B");
    assertThat(getMillis(profile, StackMetric.USER))
        .containsOnly(entry("A.run", 1000L), entry("B.run", 2000L));
  }

  /** The samples of the first second state 200 ms. */
  @ParameterizedTest
  @CsvSource({
    "itimer, cstack=no,           0.125,   500, 500",
    "cpu,    cstack=no,           0.03125, 125, 125",
    "itimer, begin=f,             0.125,   200, 500",
    "cpu,    kernelSymbols=false, 0.125,   200, 500"
  })
  void samplesAreScaledToMeasuredCpuTime(
      String event, String option, float load, long expectedSampledMillis, long expectedTotalMillis)
      throws IOException {
    Profile profile =
        readChunks(
            createAsyncChunk(0, "A.run", "event=" + event, "interval=0", option)
                .addEvent("jdk.CPULoad", 1000, load, 0f));

    assertThat(getMillis(profile, StackMetric.USER))
        .containsOnly(entry("A.run", expectedSampledMillis));
    assertThat(profile.getLastSnapshot().process.getCpuNanos())
        .isEqualTo(expectedTotalMillis * 1_000_000);
  }

  @Test
  void jdkLoadDoesNotSpanGapBetweenRecordings() throws IOException {
    Profile profile =
        readChunks(
            new ChunkWriter(0, 2000)
                .addEvent("jdk.CPULoad", 1000, 1f, 0f)
                .addEvent("jdk.CPULoad", 2000, 0.25f, 0.125f),
            new ChunkWriter(60_000, 2000).addEvent("jdk.CPULoad", 61_000, 1f, 0f));

    assertThat(profile.getLastSnapshot().process)
        .isEqualTo(Counters.ofCpu(4_000_000_000L, 2_000_000_000L));
  }

  @Test
  void eventBeforeChunkStartDoesNotExtendWallTime() throws IOException {
    Profile profile =
        readChunks(new ChunkWriter(100_000, 1000).addEvent("jdk.JVMInformation", 0, 7, "A"));

    assertThat(profile.attempts.getFirst().wallNanos).isEqualTo(1_000_000_000L);
  }

  @Test
  void kernelFramesAreSystemTimeAndGcThreadsAreSeparate() throws IOException {
    Profile profile =
        readChunks(
            createAsyncChunk(0, "A.run", "event=cpu", "interval=0")
                .addSamples(0, 3, "main", RUNNABLE, "sys_read", "read", "A.run")
                .addSamples(0, 5, "GC Thread#0", RUNNABLE, "start_thread")
                .addSamples(0, 2, "GC Worker of the application", RUNNABLE, "A.run"));

    assertThat(getMillis(profile, StackMetric.USER)).containsOnly(entry("A.run", 220L));
    assertThat(getMillis(profile, StackMetric.SYSTEM))
        .containsOnly(entry("A.run;read;sys_read", 30L));
    assertThat(profile.getLastSnapshot().getGroup(ThreadKind.GC))
        .isEqualTo(Counters.ofCpu(50_000_000, 0));
  }

  @Test
  void prefersCpuSamplesThenWallClockSamplesThenWaitEvents() throws IOException {
    ChunkWriter jdkChunk = new ChunkWriter(0, 1000);
    jdkChunk.addEvent("jdk.ThreadPark", 0, 900, jdkChunk.addStackTrace("A.poll"), 0);
    Profile profile =
        readChunks(
            jdkChunk,
            new ChunkWriter(0, 1000)
                .addAsyncProfilerOptions("event=cpu", "interval=0", "wall=100000000")
                .addSamples(0, 30, "main", "STATE_DEFAULT", "A.run")
                .addSamples(0, 5, "main", RUNNABLE, "A.run")
                .addSamples(0, 8, "worker", SLEEPING, "futex", "java.lang.Thread.sleep", "A.poll")
                .addSamples(0, 2, "worker", SLEEPING, "futex", "A.callJni")
                .addSamples(0, 9, "GC Thread#0", SLEEPING, "futex"));

    assertThat(getMillis(profile, StackMetric.USER)).containsOnly(entry("A.run", 300L));
    assertThat(getMillis(profile, StackMetric.PARK))
        .containsOnly(entry("A.poll;java.lang.Thread.sleep;futex", 800L));
    assertThat(getMillis(profile, StackMetric.UNKNOWN_WAIT))
        .containsOnly(entry("A.callJni;futex", 200L));
  }

  @ParameterizedTest
  @CsvSource({
    "java.util.concurrent.locks.StampedLock, LOCK_WAIT",
    "java.util.concurrent.locks.ReentrantLock$NonfairSync, LOCK_WAIT",
    "java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject, PARK"
  })
  void parkIsClassifiedByBlocker(String blocker, StackMetric expected) throws IOException {
    ChunkWriter chunk = new ChunkWriter(0, 1000);
    chunk.addEvent(
        "jdk.ThreadPark",
        0,
        700,
        chunk.addStackTrace("A.run"),
        chunk.addConstant("java.lang.Class", blocker));

    assertThat(getMillis(readChunks(chunk), expected).values()).containsExactly(700L);
  }

  /** In one second there were 25 cycles of 40 ms, and the JVM used 500 ms of CPU time. */
  @ParameterizedTest
  @CsvSource({"VM Thread, 400, 500", "filtered, 200, 300"})
  void wallClockSamplesAreScaledUpOnlyWithoutThreadFilter(
      String idleThread, long expectedParkMillis, long expectedCpuMillis) throws IOException {
    Profile profile =
        readChunks(
            new ChunkWriter(0, 1000)
                .addAsyncProfilerOptions("event=wall", "interval=20000000")
                .addEvent("jdk.CPULoad", 1000, 0.125f, 0f)
                .addSamples(0, 25, idleThread, SLEEPING, "futex")
                .addSamples(0, 15, "main", RUNNABLE, "A.run")
                .addSamples(0, 10, "worker", SLEEPING, "java.lang.Thread.sleep"));

    assertThat(getMillis(profile, StackMetric.PARK).values()).containsExactly(expectedParkMillis);
    assertThat(getMillis(profile, StackMetric.USER).values()).containsExactly(expectedCpuMillis);
  }

  @Test
  void emptyConstantPoolsAreRead() throws IOException {
    ChunkWriter chunk = new ChunkWriter(0, 1000);
    chunk.addPool("java.lang.Thread");
    chunk.addPool("undeclared.Type");
    chunk.addEvent("jdk.ThreadPark", 0, 700, chunk.addStackTrace("A.run"), 0);

    assertThat(getMillis(readChunks(chunk), StackMetric.PARK)).containsOnly(entry("A.run", 700L));
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0, 9", "1, 0", "3, 0"})
  void unsupportedFormatIsRejectedWithVersionAndNextStep(short major, short minor) {
    byte[] bytes = new ChunkWriter(0, 1000).toBytes();
    ByteBuffer.wrap(bytes).putShort(4, major).putShort(6, minor);

    assertThatThrownBy(() -> readBytes(bytes))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("JFR format " + major + "." + minor)
        .hasMessageContaining("open it in JDK Mission Control, or record with");
  }

  @Test
  void completeChunksAroundUnfinishedOneAreRead() throws IOException {
    byte[] unfinished = Arrays.copyOf(createAsyncChunk(1000, "A.lost").toBytes(), 200);
    ByteBuffer.wrap(unfinished).putLong(8, 1 << 30).putLong(16, 0).putLong(24, 0);

    Profile profile =
        readBytes(
            createAsyncChunk(0, "A.first", "event=cpu", "interval=0").toBytes(),
            unfinished,
            createAsyncChunk(9000, "A.last", "event=cpu", "interval=0").toBytes());

    assertThat(getMillis(profile, StackMetric.USER))
        .containsOnly(entry("A.first", 200L), entry("A.last", 200L));
    assertThat(warnings).singleElement().asString().contains("the recording is unfinished");
  }

  @Test
  void agentRecordingHasNoProfile() throws IOException {
    byte[] bytes = new ChunkWriter(0, 1000).declareType("taskprof.Clock, long startTime").toBytes();

    assertThat(JfrImporter.readProfile(Files.write(directory.resolve("profile.jfr"), bytes)))
        .isEmpty();
  }

  /** One second with 20 samples of {@code method}. */
  private static ChunkWriter createAsyncChunk(long startMillis, String method, String... options) {
    return new ChunkWriter(startMillis, 1000)
        .addAsyncProfilerOptions(options)
        .addSamples(startMillis, 20, "main", RUNNABLE, method);
  }

  private Profile readChunks(ChunkWriter... chunks) throws IOException {
    return readBytes(Arrays.stream(chunks).map(ChunkWriter::toBytes).toArray(byte[][]::new));
  }

  private Profile readBytes(byte[]... chunks) throws IOException {
    Path file = directory.resolve("test.jfr");
    try (OutputStream out = Files.newOutputStream(file)) {
      for (byte[] chunk : chunks) {
        out.write(chunk);
      }
    }
    return JfrImporter.readProfile(file, warnings::add).orElseThrow();
  }

  private static Map<String, Long> getMillis(Profile profile, StackMetric metric) {
    Map<String, Long> millisByStack = new TreeMap<>();
    for (WeightedStacks weights : profile.weightedStacks) {
      for (int row = 0; weights.metric == metric && row < weights.size(); row++) {
        millisByStack.merge(
            weights.getStack(row).toString(), weights.getAmount(row) / 1000, Long::sum);
      }
    }
    return millisByStack;
  }
}
