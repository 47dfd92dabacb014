package io.taskprof.it.tpch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;

/** Reads async-profiler's JFR output. */
final class AsyncRecording {
  /** The frame types of Java methods, native ones included. The others are C, C++ and kernel. */
  private static final Set<String> JAVA_FRAME_TYPES =
      Set.of("Interpreted", "JIT compiled", "C1 compiled", "Inlined");

  private AsyncRecording() {}

  /**
   * Returns the fractions by stage id. Each sample that falls within a task has weight 1, unless
   * its stack walk failed: a partial stack would lower the fractions of all the missing callers.
   */
  static Map<String, InclusiveFractions> readStageFractions(Path file, TaskLog taskLog)
      throws IOException {
    Map<String, InclusiveFractions> fractionsByStage = new HashMap<>();
    for (RecordedEvent event : RecordingFile.readAllEvents(file)) {
      if (event.getEventType().getName().equals("jdk.ExecutionSample") && hasCompleteStack(event)) {
        taskLog
            .findStageId(
                event.getThread("sampledThread").getJavaThreadId(),
                event.getStartTime().toEpochMilli())
            .ifPresent(stageId ->
                fractionsByStage
                    .computeIfAbsent(stageId, _ -> new InclusiveFractions())
                    .addStack(getJavaFrames(event), 1));
      }
    }
    return fractionsByStage;
  }

  private static boolean hasCompleteStack(RecordedEvent sample) {
    List<RecordedFrame> frames = sample.getStackTrace().getFrames();
    return !frames.isEmpty()
        && frames.getLast().getMethod().getType().getName().equals("java.lang.Thread");
  }

  private static List<String> getJavaFrames(RecordedEvent sample) {
    List<RecordedFrame> frames = sample.getStackTrace().getFrames();
    if (frames.stream().anyMatch(frame -> frame.getMethod().getName().equals("stale_jmethodID"))) {
      System.err.println(
          "async-profiler's sample at "
              + sample.getStartTime()
              + " has a frame of an unloaded class");
    }
    return frames.stream()
        .filter(frame -> JAVA_FRAME_TYPES.contains(frame.getType()))
        .map(RecordedFrame::getMethod)
        // Stubs such as "vtable stub" can have a Java frame type, but have no class.
        .filter(method -> !method.getType().getName().isEmpty())
        .map(method -> method.getType().getName() + "." + method.getName())
        .toList();
  }
}
