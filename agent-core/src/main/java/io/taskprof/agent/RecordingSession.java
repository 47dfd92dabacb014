package io.taskprof.agent;

import io.taskprof.agent.attempt.AttemptContext;
import io.taskprof.agent.jvm.shutdown.OutOfMemoryKillDetector;
import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.agent.output.ProfileLog;
import io.taskprof.agent.spi.FlushContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.spi.RecorderListener.FlushReason;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.AgentOptions;
import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.MemoryFailureKind;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileSink;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.hprof.HprofTextWriter;
import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The ordered steps of a counter snapshot and of a flush. Confined to the recorder thread. */
final class RecordingSession implements RecorderThread.Session, FlushContext {
  private static final long MAX_TEXT_INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(5);

  private final Recorder recorder;
  private final CounterCollector collector;
  private final SamplingController sampling;
  private final ProfileLog log;
  private final ImplicitAttempt implicitAttempt;
  private final OutOfMemoryKillDetector outOfMemoryKill;
  private AgentOptions options = AgentOptions.DEFAULTS;
  private boolean isEngineless;
  private long nextTextAgeNanos;
  private @Nullable CounterSnapshot snapshotAtFlush;

  RecordingSession(Recorder recorder) throws IOException {
    this.recorder = recorder;
    ProcReader proc = new ProcReader();
    collector = new CounterCollector(recorder, proc);
    outOfMemoryKill = new OutOfMemoryKillDetector(new File("/proc/self/fd/1"), collector.pid);
    sampling = new SamplingController(recorder, collector);
    String configuredHost = JvmProperties.getConfiguredHost(recorder.getOptions());
    String host = configuredHost == null ? JvmProperties.readKernelHost(proc) : configuredHost;
    // Containers on one host may have the same pid, and even the same start time.
    String jvmId =
        host + "-" + collector.pid + "-" + Long.toString(System.nanoTime() & 0xFFFFFFFFFFL, 36);
    String mainClass = JvmProperties.resolveMainClass(recorder.getMainClass());
    log = new ProfileLog(jvmId, collector.startMillis, collector.pid);
    log.putProperties(Collections.singletonMap(PropertyKeys.HOST, host));
    implicitAttempt = new ImplicitAttempt(jvmId, mainClass, collector.startMillis);
    recorder.jvmId = jvmId;
    recorder.setProperty(PropertyKeys.MAIN_CLASS, mainClass);
    JvmProperties.recordAll(recorder, collector.pid);
  }

  @Override
  public ProfileSink getSink() {
    return log;
  }

  @Override
  public Profile getProfile() {
    return log.getProfile();
  }

  @Override
  public List<Long> getTaskThreadIds() {
    return collector.threads.getLiveIds(ThreadKind.TASK);
  }

  @Override
  public void startSampling() {
    sampling.forceEnabled();
  }

  @Override
  public void flushStacks() {
    sampling.flush(log);
  }

  @Override
  public void takeSnapshot(long ageNanos, @Nullable ShutdownCause cause) {
    recordCounters(/* fullScan= */ false, cause);
    sampling.retryPostponedFlush(log);
    writeLog();
    sampling.applyOptions(options, ageNanos);
  }

  @Override
  public void flush(long ageNanos, FlushReason reason, @Nullable ShutdownCause cause) {
    // The log is written after each step, counters first: after a signal a kill may come any time.
    recordCounters(/* fullScan= */ true, cause);
    log.setThreads(collector.threads.getTopUsage());
    writeLog();
    if (reason == FlushReason.PERIODIC) {
      sampling.flushWithinBudget(log);
    } else {
      sampling.flush(log);
    }
    writeLog();
    for (RecorderListener listener : recorder.listeners) {
      try {
        listener.onFlush(this, reason);
      } catch (Throwable e) {
        logListenerError(listener, e);
      }
    }
    writeLog();
    publishProfile(ageNanos, reason);
    if (reason == FlushReason.EXIT) {
      if (isEngineless && options.has(AgentOption.COPY)) {
        AgentLog.warn(
            "option copy needs a MapReduce, Tez or Spark JVM, whose file systems it uses; nothing was copied");
      }
      // In a short-lived JVM, this flush is a large fraction of the process's CPU time.
      recordCounters(/* fullScan= */ false, cause);
      log.setThreads(collector.threads.getTopUsage());
    }
    writeLog();
  }

  private void publishProfile(long ageNanos, FlushReason reason) {
    Profile profile = log.getProfile();
    recorder.latestProfile = profile;
    if (reason != FlushReason.PERIODIC || ageNanos >= nextTextAgeNanos) {
      nextTextAgeNanos = Math.min(4 * ageNanos, ageNanos + MAX_TEXT_INTERVAL_NANOS);
      writeText(profile);
    }
    for (RecorderListener listener : recorder.listeners) {
      try {
        listener.afterFlush(profile, reason);
      } catch (Throwable e) {
        logListenerError(listener, e);
      }
    }
  }

  private void recordCounters(boolean fullScan, @Nullable ShutdownCause initialCause) {
    ShutdownCause cause = initialCause == null ? null : checkForOutOfMemory(initialCause);
    refreshOptions();
    boolean wasEngineless = isEngineless;
    isEngineless = recorder.isEngineless();
    if (wasEngineless && !isEngineless) {
      log.resetTo(implicitAttempt.removeFrom(log.getProfile()));
      sampling.discardBatch();
    }
    CounterSnapshot snapshot =
        collector.collectSnapshot(log, isEngineless ? implicitAttempt : null, fullScan, cause);
    sampling.onSnapshot(
        snapshot,
        isEngineless ? AttemptContext.of(implicitAttempt.stage, implicitAttempt.id) : null);
    if (isEngineless) {
      TaskAttempt attempt = implicitAttempt.toAttempt(snapshot, cause);
      log.putAttempt(attempt);
      if (fullScan && cause != null) {
        sampling.onImplicitAttemptEnded(attempt);
      }
    }
    MemoryFailureKind memoryFailure =
        cause != null && cause.memoryFailure != null
            ? cause.memoryFailure
            : recorder.attempts.getMemoryFailure();
    if (memoryFailure != null) {
      recorder.setProperty(PropertyKeys.MEMORY_FAILURE, memoryFailure.key);
    }
    if (fullScan) {
      snapshotAtFlush = snapshot;
    } else if (snapshotAtFlush != null && snapshot.hasMemorySurgedSince(snapshotAtFlush)) {
      recorder.thread.advanceFlush();
    }
    if (cause != null) {
      recorder.setProperty(PropertyKeys.END, cause.bySignal ? "signal" : "exit");
    }
    for (RecorderListener listener : recorder.listeners) {
      try {
        listener.onSnapshot(this, snapshot);
      } catch (Throwable e) {
        logListenerError(listener, e);
      }
    }
  }

  /** {@code -XX:OnOutOfMemoryError} sends its signal before the JVM throws the error. */
  private ShutdownCause checkForOutOfMemory(ShutdownCause cause) {
    if (cause.outcome == Outcome.SUCCEEDED || !cause.failure.isEmpty()) {
      return cause;
    }
    Throwable failure = recorder.shutdownHook.getMainFailure();
    if (failure instanceof OutOfMemoryError) {
      return ShutdownCause.ofFailure(cause.bySignal, failure);
    }
    return outOfMemoryKill.isReported()
        ? cause.withOutOfMemoryError(outOfMemoryKill.readKind())
        : cause;
  }

  private void refreshOptions() {
    AgentOptions current = recorder.getOptions();
    if (!current.equals(options)) {
      options = current;
      for (AgentOption option : AgentOption.values()) {
        if (option.isRecorded() && current.has(option)) {
          recorder.setProperty(PropertyKeys.OPTION_PREFIX + option.key, current.getString(option));
        }
      }
      recorder.setProperty(PropertyKeys.HOST, JvmProperties.getConfiguredHost(current));
    }
  }

  /** Adds the records that other threads have queued, and updates {@code profile.jsonl}. */
  private void writeLog() {
    if (AgentLog.getErrorCount() > 0) {
      recorder.setProperty(PropertyKeys.ERRORS, Integer.toString(AgentLog.getErrorCount()));
    }
    Map<String, String> properties = recorder.metadata.drainProperties();
    String configuredHost = JvmProperties.getConfiguredHost(options);
    if (configuredHost != null) {
      properties.replace(PropertyKeys.HOST, configuredHost);
    }
    if (!properties.isEmpty()) {
      log.putProperties(properties);
    }
    for (StageInfo stage : recorder.metadata.drainStages()) {
      log.putStage(stage);
    }
    for (String message : AgentLog.drainNotes()) {
      log.addDiagnostic(message);
    }
    log.write(options);
    recorder.files = log.getFiles();
  }

  private void writeText(Profile profile) {
    ProfileFiles files = log.getFiles();
    if (files != null) {
      try {
        String text = HprofTextWriter.render(profile, formatFooter(profile, files));
        for (RecorderListener listener : recorder.listeners) {
          if (listener.writeText(text, files)) {
            return;
          }
        }
        files.writeText(files.getTextFile(), text);
      } catch (Throwable e) {
        AgentLog.logError("writing profile.out", e);
      }
    }
  }

  private String formatFooter(Profile profile, ProfileFiles files) {
    if (recorder.isIncludedInJobReport()) {
      return "The report for the whole job is report.txt, in the logs of the application master or driver.\n";
    }
    String applicationId = profile.getProperty(PropertyKeys.APPLICATION_ID);
    String command =
        applicationId.startsWith("application_")
            ? "yarn logs -applicationId " + applicationId + " | java -jar taskprof.jar report -"
            : "java -jar taskprof.jar report '"
                + files.getDirectory().toString().replace("'", "'\\''")
                + "'";
    return "For the full report, run: " + command + "\n";
  }

  private static void logListenerError(RecorderListener listener, Throwable error) {
    AgentLog.logError("running " + listener.getClass().getName(), error);
  }
}
