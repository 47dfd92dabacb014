package io.taskprof.cli.jfr;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Any input gives a profile, or an {@link IOException} that names the cause. The limits are on the
 * thread's CPU time and allocation, which do not depend on the machine's load.
 */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CorruptRecordingTest {
  private static final long MAX_CPU_NANOS = 3_000_000_000L;
  private static final long MAX_ALLOCATED_BYTES = 128 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @TempDir Path directory;

  @Test
  void mutationsOfAsyncProfilerChunksAreHandled() throws IOException {
    ChunkWriter chunk =
        new ChunkWriter(0, 2000)
            .addAsyncProfilerOptions("event=cpu", "interval=0", "wall=0")
            .addEvent("jdk.JVMInformation", 0, 7, "A argument")
            .addEvent("jdk.CPULoad", 1000, 0.25f, 0.125f)
            .addEvent("jdk.GCPhasePause", 10, 20)
            .addSamples(0, 12, "main", "STATE_DEFAULT", "sys_read", "read", "A.run")
            .addSamples(0, 2, "GC Thread#0", "STATE_RUNNABLE", "start_thread")
            .addSamples(0, 2, "worker", "STATE_SLEEPING", "ObjectMonitor::enter", "A.run");
    chunk.addEvent(
        "jdk.ThreadPark",
        0,
        9,
        chunk.addStackTrace("A.run"),
        chunk.addConstant("java.lang.Class", "[[LA;"));
    byte[] bytes = chunk.toBytes();

    assertThat(
            readMutations(
                ByteBuffer.allocate(2 * bytes.length).put(bytes).put(bytes).array(), 10_000))
        .anyMatch(message -> message.contains("truncated"))
        .anyMatch(message -> message.contains("element count"))
        .anyMatch(message -> message.contains("metadata string index"));
  }

  @Test
  void mutationsOfJdkRecordingAreHandled() throws IOException {
    Path file = directory.resolve("jdk.jfr");
    try (Recording recording = new Recording()) {
      recording.enable("jdk.ActiveSetting");
      recording.enable("jdk.JVMInformation").with("period", "beginChunk");
      recording.enable("jdk.GCPhasePause");
      recording.enable("jdk.ThreadPark").withThreshold(Duration.ZERO).withStackTrace();
      recording.start();
      for (int i = 0; i < 100; i++) {
        LockSupport.parkNanos(this, 1000);
      }
      System.gc();
      recording.dump(file);
    }

    assertThat(readMutations(Files.readAllBytes(file), 500)).hasSizeGreaterThan(10);
  }

  @Test
  void checkpointCycleIsRejected() throws IOException {
    for (long delta : new long[] {1, -1, -(1L << 32), Long.MIN_VALUE}) {
      assertThat(readWithinLimits(new ChunkWriter(0, 1).setCheckpointDelta(delta).toBytes()))
          .containsPattern("corrupt: (checkpoint delta|event size)");
    }
  }

  @Test
  void hugeCountIsRejected() throws IOException {
    ChunkWriter chunk = new ChunkWriter(0, 1);
    chunk.addConstant("StackTrace", Integer.MAX_VALUE);

    assertThat(readWithinLimits(chunk.toBytes())).contains("element count 2147483647 is outside");
  }

  @Test
  void recursiveTypeIsRejected() throws IOException {
    ChunkWriter chunk = new ChunkWriter(0, 1).declareType("A, B b").declareType("B, A a");
    chunk.addConstant("A");

    assertThat(readWithinLimits(chunk.toBytes())).contains("is nested more than 16 deep");
  }

  @Test
  void exponentialTreeOfEmptyTypesIsRejected() throws IOException {
    ChunkWriter chunk = new ChunkWriter(0, 1).declareType("T0");
    for (int level = 1; level <= 12; level++) {
      chunk.declareType("T" + level + (", T" + (level - 1) + " field").repeat(20));
    }
    chunk.addConstant("T12");

    assertThat(readWithinLimits(chunk.toBytes())).contains("the metadata has no fields for type");
  }

  @Test
  void fieldCannotExtendIntoLaterEvents() throws IOException {
    ChunkWriter chunk = new ChunkWriter(0, 1).declareType("E, long[] padding, long startTime");
    for (int i = 0; i < 100_000; i++) {
      chunk.addEvent("E", 3 * (100_000 - i));
    }

    assertThat(readWithinLimits(chunk.toBytes()))
        .contains("element count 300000 is outside [0, 1)");
  }

  @Test
  void methodsThatShareHugeNameAreRejected() throws IOException {
    ChunkWriter chunk = new ChunkWriter(0, 1);
    int type = chunk.addConstant("java.lang.Class", "A");
    int name = chunk.addConstant("java.lang.String", "m".repeat(100_000));
    for (int i = 0; i < 10_000; i++) {
      int method = chunk.addConstant("Method", type, name, "()V", 0);
      chunk.addEvent("jdk.ThreadPark", 0, 1, chunk.addConstant("StackTrace", 1, method, 1), 0);
    }

    assertThat(readWithinLimits(chunk.toBytes())).contains("method names exceed 32 times its size");
  }

  @Test
  void eventsThatShareHugeStringAreRead() throws IOException {
    ChunkWriter chunk =
        new ChunkWriter(0, 1)
            .declareType("jdk.JVMInformation, long startTime, *java.lang.String jvmVersion");
    int version = chunk.addConstant("java.lang.String", "v".repeat(500_000));
    for (int i = 0; i < 10_000; i++) {
      chunk.addEvent("jdk.JVMInformation", 0, version);
    }

    assertThat(readWithinLimits(chunk.toBytes())).isEmpty();
  }

  @Test
  void invalidArrayDescriptorIsRead() throws IOException {
    for (String name : new String[] {"[L", "[L[L;", "[".repeat(100_000)}) {
      ChunkWriter chunk = new ChunkWriter(0, 1);
      chunk.addEvent("jdk.ThreadPark", 0, 1, 0, chunk.addConstant("java.lang.Class", name));

      assertThat(readWithinLimits(chunk.toBytes())).isEmpty();
    }
  }

  /** Returns the distinct messages. */
  private Set<String> readMutations(byte[] original, int caseCount) throws IOException {
    assertThat(readWithinLimits(original)).isEmpty();
    Set<String> messages = new HashSet<>();
    for (int seed = 0; seed < caseCount; seed++) {
      try {
        messages.add(
            readWithinLimits(mutateBytes(original, new Random(seed * 0x9E3779B97F4A7C15L))));
      } catch (RuntimeException | Error e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
    return messages;
  }

  private static byte[] mutateBytes(byte[] original, Random random) {
    byte[] bytes = original.clone();
    for (int remaining = 1 + random.nextInt(4); remaining > 0; remaining--) {
      int offset =
          random.nextInt(random.nextInt(8) == 0 ? Math.min(68, bytes.length) : bytes.length);
      int length = Math.min(1 + random.nextInt(12), bytes.length - offset);
      switch (random.nextInt(12)) {
        case 0 -> bytes = Arrays.copyOf(bytes, offset + 1);
        case 1 -> Arrays.fill(bytes, offset, offset + length, (byte) 0);
        case 2 -> Arrays.fill(bytes, offset, offset + length, (byte) 0xFF);
        case 3 ->
            System.arraycopy(
                bytes, random.nextInt(bytes.length - length + 1), bytes, offset, length);
        case 4, 5, 6 -> bytes[offset] = (byte) (bytes[offset] ^ (1 << random.nextInt(8)));
        case 7, 8, 9 -> bytes[offset] = (byte) random.nextInt(40);
        default -> bytes[offset] = (byte) random.nextInt(256);
      }
    }
    return bytes;
  }

  /** Returns the error message, or the warnings of a profile. */
  private String readWithinLimits(byte[] bytes) throws IOException {
    Path file = Files.write(directory.resolve("corrupt.jfr"), bytes);
    long startCpuNanos = THREADS.getCurrentThreadCpuTime();
    long startAllocatedBytes = THREADS.getCurrentThreadAllocatedBytes();
    StringBuilder message = new StringBuilder();
    try {
      JfrImporter.readProfile(file, message::append)
          .ifPresent(profile ->
              assertThat(profile.attempts)
                  .isNotEmpty()
                  .allMatch(attempt -> attempt.wallNanos >= 0));
    } catch (IOException e) {
      assertThat(e).hasMessageStartingWith("the recording ");
      message.append(e.getMessage());
    }
    assertThat(THREADS.getCurrentThreadCpuTime() - startCpuNanos).isLessThan(MAX_CPU_NANOS);
    assertThat(THREADS.getCurrentThreadAllocatedBytes() - startAllocatedBytes)
        .isLessThan(MAX_ALLOCATED_BYTES);
    return message.toString();
  }
}
