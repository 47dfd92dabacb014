package io.taskprof.cli.jfr;

import io.taskprof.agent.jfr.parser.JfrChunk;
import io.taskprof.agent.jfr.parser.JfrChunkHeader;
import io.taskprof.agent.jfr.parser.JfrMetadata;
import io.taskprof.agent.jfr.parser.JfrRecord;
import io.taskprof.agent.jfr.parser.RecordingFormatException;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackInterner;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.job.JvmProfile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Converts a file of recordings by the JDK or async-profiler into a profile with one attempt per
 * JVM. Uses no JFR class, so the result is the same on every JDK.
 */
public final class JfrImporter {
  private final List<RecordedJvm> jvms = new ArrayList<>();
  private final Map<String, RecordedJvm> jvmsById = new HashMap<>();
  private final Set<List<Long>> chunkIds = new HashSet<>();
  private final StackInterner interner = new StackInterner();

  /** The reasons for which events were skipped. */
  private final Set<String> warnings = new LinkedHashSet<>();

  private @Nullable RecordedJvm currentJvm;
  private @Nullable JfrMetadata previousMetadata;
  private @Nullable RecordingFormatException firstError;
  private boolean isFromAgent;

  /** The settings of the last chunk that had any. */
  private AsyncProfilerSettings asyncSettings = new AsyncProfilerSettings(Collections.emptyMap());

  private JfrImporter() {}

  public static Optional<Profile> readProfile(Path file) throws IOException {
    return readProfile(file, warning -> {});
  }

  /**
   * Returns empty for a recording of the agent, whose sample weights are only in its profile. If a
   * part of {@code file} is unreadable, the profile has the rest, and a diagnostic with the cause.
   *
   * @param warningHandler receives the diagnostics that state why events were skipped
   * @throws IOException if no event is readable; the message names the cause
   */
  public static Optional<Profile> readProfile(Path file, Consumer<String> warningHandler)
      throws IOException {
    JfrImporter importer = new JfrImporter();
    try (ChunkFile chunks = new ChunkFile(file)) {
      byte[] bytes;
      while (!importer.isFromAgent && (bytes = chunks.readChunk(importer::addError)) != null) {
        try {
          importer.addChunk(bytes);
        } catch (RecordingFormatException e) {
          importer.addError(e);
        }
      }
    }
    if (importer.isFromAgent) {
      return Optional.empty();
    }
    if (importer.jvms.isEmpty()) {
      RecordingFormatException error = importer.firstError;
      throw new IOException(
          error == null ? "the recording holds no events" : error.getMessage(), error);
    }
    importer.warnings.forEach(warningHandler);
    return Optional.of(importer.buildProfile());
  }

  private void addError(RecordingFormatException error) {
    if (firstError == null) {
      firstError = error;
      warnings.add("A part of the file is skipped: " + error.getMessage() + ".");
    }
  }

  private void addChunk(byte[] bytes) {

    JfrChunk chunk = new JfrChunk(bytes, 0, previousMetadata);
    previousMetadata = chunk.metadata;
    isFromAgent = chunk.metadata.hasTypeNameContaining("taskprof.");
    if (isFromAgent) {
      return;
    }
    ChunkSummary summary = new ChunkSummary(chunk);
    forEachEvent(chunk, summary::addEvent);
    if (!summary.hasEvents()) {
      return;
    }
    if (summary.isFromAsyncProfiler && !summary.settings.isEmpty()) {
      asyncSettings = new AsyncProfilerSettings(summary.settings);
    }
    RecordedJvm jvm = selectJvm(summary.jvmId);
    JfrChunkHeader header = chunk.header;
    // Successive dumps of one recording repeat its earlier chunks.
    if (chunkIds.add(
        Arrays.asList(header.startEpochNanos, header.durationNanos, (long) bytes.length))) {
      ChunkWeigher weigher =
          new ChunkWeigher(
              chunk,
              summary,
              summary.isFromAsyncProfiler ? asyncSettings : null,
              interner,
              warnings);
      forEachEvent(chunk, weigher::addEvent);
      jvm.addChunk(summary, weigher.finishWeights());
    }
  }

  /** Stops at the first unreadable event. */
  private void forEachEvent(JfrChunk chunk, Consumer<JfrRecord> action) {

    try {
      chunk.forEachEvent(action);
    } catch (RecordingFormatException e) {
      addError(e);
    }
  }

  /**
   * A chunk without {@code jvmId} continues the previous JVM. async-profiler states the JVM only in
   * its first chunk, and with {@code jfrsync} only the JDK's chunks do.
   */
  private RecordedJvm selectJvm(String jvmId) {
    RecordedJvm jvm = jvmsById.getOrDefault(jvmId, currentJvm);
    if (jvm == null || !(jvmId.isEmpty() || jvm.jvmId.isEmpty() || jvm.jvmId.equals(jvmId))) {
      jvm = new RecordedJvm();
      jvms.add(jvm);
    }
    if (!jvmId.isEmpty()) {
      jvm.jvmId = jvmId;
      jvmsById.put(jvmId, jvm);
    }
    currentJvm = jvm;
    return jvm;
  }

  private Profile buildProfile() {
    jvms.removeIf(jvm -> jvm.recordedTime.isEmpty());
    RecordedJvm first = jvms.get(0);
    TimeRanges time = new TimeRanges();
    jvms.forEach(jvm -> time.add(jvm.recordedTime.getStartNanos(), jvm.recordedTime.getEndNanos()));
    ProfileBuilder profile =
        new ProfileBuilder(first.getAttemptId(), time.getStartNanos() / 1_000_000);
    profile
        .setProperty(PropertyKeys.SAMPLER, JvmProfile.EXTERNAL_RECORDING)
        .setProperty(PropertyKeys.MAIN_CLASS, first.getStageId());
    Set<String> diagnostics = new LinkedHashSet<>();
    Map<Gauge, Long> gauges = new EnumMap<>(Gauge.class);
    if (jvms.size() > 1) {
      diagnostics.add(
          "The file holds recordings of "
              + jvms.size()
              + " JVMs, which count as the attempts of one.");
    } else {
      profile.putProperties(first.properties);
      if (first.peakHeapLiveBytes > 0) {
        gauges.put(Gauge.PEAK_HEAP_LIVE_BYTES, first.peakHeapLiveBytes);
      }
    }
    Map<ThreadKind, Counters> groups = new EnumMap<>(ThreadKind.class);
    Counters process = Counters.NONE;
    for (RecordedJvm jvm : jvms) {
      jvm.writeAttempt(profile, diagnostics)
          .forEach((kind, counters) -> groups.merge(kind, counters, Counters::plus));
      process = process.plus(jvm.getGcPauseCounter());
    }
    process = groups.values().stream().reduce(process, Counters::plus);
    profile.addSnapshot(
        new CounterSnapshot(
            time.getEndNanos() / 1_000_000, process, Counters.NONE, groups, gauges));
    warnings.forEach(profile::addDiagnostic);
    profile.addDiagnostic(
        "An external JFR recording cannot show hosts, attempts, outcomes, run-queue wait or kernel counters. Its CPU is an estimate, and waiting is that of all Java threads, idle ones included, above the recording's thresholds.");
    diagnostics.forEach(profile::addDiagnostic);
    return profile.build();
  }
}
