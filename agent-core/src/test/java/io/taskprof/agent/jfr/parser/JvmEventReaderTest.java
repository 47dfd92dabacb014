package io.taskprof.agent.jfr.parser;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackMetric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JDK's own reader is the reference. */
class JvmEventReaderTest {
  private record Overhead(StackMetric metric, CallStack stack, long nanos) {}

  private final List<Overhead> overheads = new ArrayList<>();
  private final JvmEventReader reader =
      new JvmEventReader(
          (_, metric, stack, nanos) -> overheads.add(new Overhead(metric, stack, nanos)), 0);

  @TempDir private Path directory;

  @Test
  void attributesEachExplicitPauseToItsCaller() throws IOException {
    List<RecordedEvent> events =
        readRecording(
            () -> {
              collectFirst();
              collectSecond();
            },
            JvmEventReader.GARBAGE_COLLECTION,
            JvmEventReader.SYSTEM_GC);

    long expectedNanos =
        events.stream()
            .filter(
                event -> event.hasField("cause") && event.getString("cause").equals("System.gc()"))
            .mapToLong(event -> event.getDuration("sumOfPauses").toNanos())
            .sum();
    assertThat(overheads).map(Overhead::metric).containsOnly(StackMetric.EXPLICIT_GC);
    assertThat(overheads.stream().mapToLong(Overhead::nanos).sum())
        .isPositive()
        .isBetween(expectedNanos - 10, expectedNanos + 10);
    assertThat(overheads)
        .map(overhead -> overhead.stack.getFrames())
        .anyMatch(frames -> frames.contains(getClass().getName() + ".collectFirst"))
        .anyMatch(frames -> frames.contains(getClass().getName() + ".collectSecond"));
  }

  @Test
  void reportsNoSizeWhileCodeCacheHasSpace() throws IOException {
    assertThat(readRecording(() -> {}, JvmEventReader.CODE_CACHE_STATISTICS)).isNotEmpty();

    assertThat(reader.getFullCodeCacheBytes()).isZero();
  }

  private static void collectFirst() {
    System.gc();
  }

  private static void collectSecond() {
    Runtime.getRuntime().gc();
  }

  /** Passes the events of {@code action} to {@link #reader}, and returns the JDK's view of them. */
  private List<RecordedEvent> readRecording(Runnable action, String... eventTypes)
      throws IOException {
    Path file = directory.resolve("events.jfr");
    try (Recording recording = new Recording()) {
      for (String type : eventTypes) {
        recording.enable(type).withStackTrace();
      }
      recording.start();
      action.run();
      recording.stop();
      recording.dump(file);
    }
    new JfrChunk(Files.readAllBytes(file), 0, null).forEachEvent(reader::addEvent);
    reader.finishChunk();
    return RecordingFile.readAllEvents(file);
  }
}
