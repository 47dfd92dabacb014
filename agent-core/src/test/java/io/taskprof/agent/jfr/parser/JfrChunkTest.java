package io.taskprof.agent.jfr.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.taskprof.profile.CallStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JDK's own reader is the reference. */
class JfrChunkTest {
  @Name("test.Mixed")
  static class Mixed extends jdk.jfr.Event {
    float ratio = 0.5f;
    boolean flag;
    int small;
    String text;
    double precise = 0.25;
    long large;
    Class<?> type = int[][].class;
  }

  @TempDir Path directory;

  @Test
  void parsesSameValuesAsRecordingFile() throws IOException {
    Path file = createRecording();
    List<RecordedEvent> expected = RecordingFile.readAllEvents(file);
    JfrChunk chunk = new JfrChunk(Files.readAllBytes(file), 0, null);

    assertThat(expected).hasSize(200);
    Iterator<JfrRecord> events = readEvents(chunk).iterator();
    for (RecordedEvent reference : expected) {
      JfrRecord event = events.next();
      assertThat(event.getTypeName()).isEqualTo("test.Mixed");
      assertThat(event.getLong("flag") != 0).isEqualTo(reference.getBoolean("flag"));
      assertThat(event.getLong("small")).isEqualTo(reference.getInt("small"));
      assertThat(event.getLong("large")).isEqualTo(reference.getLong("large"));
      assertThat(event.getFloat("ratio")).isEqualTo(reference.getFloat("ratio"));
      assertThat(event.getText("text")).isEqualTo(reference.getString("text"));
      assertThat(event.getRecord("eventThread").getText("javaName"))
          .isEqualTo(reference.getThread().getJavaName());
      assertThat(chunk.stacks.pushClass(CallStack.EMPTY, event, "type").frame).isEqualTo("int[][]");
      assertThat(chunk.header.startEpochNanos + chunk.toElapsedNanos(event.getLong("startTime")))
          .isCloseTo(
              Duration.between(Instant.EPOCH, reference.getStartTime()).toNanos(), within(10L));

      CallStack stack = chunk.stacks.getStack(event, 1);
      assertThat(chunk.stacks.isInterpreted(event))
          .isEqualTo(reference.getStackTrace().getFrames().get(0).getType().equals("Interpreted"));
      assertThat(stack.line)
          .isEqualTo(reference.getStackTrace().getFrames().get(0).getLineNumber());
      assertThat(
              stack.getFrames().stream().filter(frame -> frame.endsWith("ChunkTest.emit")).count())
          .isEqualTo(
              reference.getStackTrace().getFrames().stream()
                  .filter(frame -> frame.getMethod().getName().equals("emit"))
                  .count());
    }
    assertThat(events).isExhausted();
  }

  @Test
  void blanksUnreferencedPooledStrings() throws IOException {
    Path file = createRecording();
    JfrChunk chunk = new JfrChunk(Files.readAllBytes(file), 0, null);
    List<JfrRecord> events = readEvents(chunk);
    List<JfrRecord> longest =
        events.stream().filter(e -> e.getText("text").length() == 21).toList();

    JfrRedactor.blankUnreferencedStrings(chunk, longest);
    assertThat(longest).isNotEmpty().allMatch(e -> e.getText("text").equals("größe 大".repeat(3)));

    JfrRedactor.blankUnreferencedStrings(chunk, List.of());
    Files.write(file, chunk.bytes);
    assertThat(RecordingFile.readAllEvents(file))
        .hasSize(200)
        .anyMatch(event -> event.getString("text").startsWith("**"));
  }

  @Test
  void rejectsTruncatedChunk() throws IOException {
    byte[] bytes = Files.readAllBytes(createRecording());

    assertThatThrownBy(() -> new JfrChunk(Arrays.copyOf(bytes, bytes.length - 1), 0, null))
        .hasMessage(
            "the recording is truncated: %d of a chunk's %d bytes are present; copy the file again",
            bytes.length - 1, bytes.length);
  }

  private Path createRecording() throws IOException {
    Path file = directory.resolve("test.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      Random random = new Random(1);
      for (int i = 0; i < 200; i++) {
        emit(random, i % 20);
      }
      recording.stop();
      recording.dump(file);
    }
    return file;
  }

  private static void emit(Random random, int depth) {
    if (depth > 0) {
      emit(random, depth - 1);
      return;
    }
    Mixed event = new Mixed();
    event.flag = random.nextBoolean();
    event.small = random.nextInt();
    event.large = random.nextLong() >> random.nextInt(64);
    // JFR pools strings of middling length that repeat.
    event.text = "größe 大".repeat(random.nextInt(4));
    event.commit();
  }

  private static List<JfrRecord> readEvents(JfrChunk chunk) {
    List<JfrRecord> events = new ArrayList<>();
    chunk.forEachEvent(events::add);
    return events;
  }
}
