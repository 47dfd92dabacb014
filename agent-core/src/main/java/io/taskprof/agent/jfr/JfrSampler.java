package io.taskprof.agent.jfr;

import static io.taskprof.agent.jfr.JfrSamplerFactory.warnFallback;

import io.taskprof.agent.counters.threads.OsThread;
import io.taskprof.agent.jfr.parser.JvmEventReader;
import io.taskprof.agent.jvm.HeapMetrics;
import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.agent.jvm.safepoint.SafepointBudget;
import io.taskprof.agent.jvm.shutdown.ShutdownSequence;
import io.taskprof.agent.output.PrivateFiles;
import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.agent.sampling.Sampler;
import io.taskprof.agent.sampling.SamplingRate;
import io.taskprof.agent.sampling.attribution.SampleBatch;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.ProfileSink;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.TaskAttempt;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import org.jspecify.annotations.Nullable;

/**
 * Owns the JFR recording. All recordings of a JVM share one event stream, so this one stops as soon
 * as another appears: it would bias the other's samples, and could save secrets that the other
 * records.
 */
final class JfrSampler implements Sampler, FlightRecorderListener, Runnable {
  private static final String RECORDING_NAME = "taskprof";

  /** A larger dump usually means deep stacks or very many waits, which also slow the task. */
  private static final int OVERLOAD_DUMP_BYTES = 2 << 20;

  private static final long MIN_FREE_HEAP_BYTES = 16L << 20;

  /** An event or a thread takes about 15 bytes in a chunk, and up to 150 once it is indexed. */
  private static final int HEAP_BYTES_PER_CHUNK_BYTE = 10;

  private final AgentContext context;
  private final File tempDirectory;
  private final JfrDumpFile dumpFile;
  private final JfrChunkWriter chunkWriter;
  private final JfrEventSettings settings;
  private final Recording recording = new Recording();
  private final JfrDumpParser parser;
  private final ReentrantLock closeLock = new ReentrantLock();
  private volatile @Nullable DeoptimizationProbe deoptimizationProbe;
  private volatile boolean failed;
  private Map<String, String> appliedSettings = Collections.emptyMap();
  private boolean closed;
  private boolean overloaded;

  private JfrSampler(AgentContext context, File tempDirectory, JfrDumpFile dumpFile)
      throws ReflectiveOperationException {
    this.context = context;
    this.tempDirectory = tempDirectory;
    this.dumpFile = dumpFile;
    chunkWriter = new JfrChunkWriter(recording, context.getInstrumentation());
    settings = new JfrEventSettings(context.getEventConsumers());
    int lineCount = context.getOptions().getLineCount();
    parser = new JfrDumpParser(settings, context.getEventConsumers(), lineCount);
  }

  static @Nullable Sampler start(AgentContext context, File tempDirectory) throws Exception {
    if (!FlightRecorder.isAvailable()) {
      warnFallback(JfrSamplerFactory.NO_JFR_REASON);
      return null;
    }
    if (!JdkInternals.canAccess(context.getInstrumentation())) {
      warnFallback("JFR needs -javaagent or --add-opens=java.base/java.lang=ALL-UNNAMED");
      return null;
    }
    JfrDumpFile dumpFile;
    try {
      dumpFile = JfrDumpFile.create(tempDirectory);
    } catch (IOException e) {
      JfrSamplerFactory.warnCannotReserve(tempDirectory, e);
      return null;
    }
    try {
      return startRecording(context, tempDirectory, dumpFile);
    } catch (Throwable e) {
      dumpFile.close();
      throw e;
    }
  }

  private static @Nullable Sampler startRecording(
      AgentContext context, File tempDirectory, JfrDumpFile dumpFile) throws Exception {
    JfrInitializer.initializeJfr(context.getInstrumentation(), tempDirectory);
    JfrSampler sampler = new JfrSampler(context, tempDirectory, dumpFile);
    sampler.recording.setName(RECORDING_NAME);
    FlightRecorder.addListener(sampler);
    sampler.checkOtherRecordings();
    if (sampler.failed || ShutdownSequence.isExiting()) {
      sampler.close();
      return null;
    }
    FlightRecorder.addPeriodicEvent(ClockEvent.class, sampler);
    FlightRecorder.register(AttemptEvent.class);
    FlightRecorder.register(ThreadCpuEvent.class);
    FlightRecorder.register(ThreadEvent.class);
    // With a recording to disk, JFR aborts the JVM when the disk is full.
    sampler.recording.setToDisk(false);
    sampler.applySettings();
    try {
      HaltHook.enable(context.getInstrumentation());
    } catch (Throwable e) {
      if (!ShutdownSequence.isExiting()) {
        AgentLog.logError("installing the halt hook", e);
      }
    }
    sampler.recording.start();
    ThreadEvent.emitAll();
    sampler.startJvmEvents();
    return sampler;
  }

  private void startJvmEvents() {
    synchronized (chunkWriter.recorderLock) {
      if (isOnlyRunningRecording()) {
        try {
          deoptimizationProbe = DeoptimizationProbe.create(context.getInstrumentation());
        } catch (Throwable e) {
          AgentLog.logError("preparing JFR's deoptimization event", e);
        }
        List<String> events =
            new ArrayList<>(
                Arrays.asList(
                    JvmEventReader.GARBAGE_COLLECTION, JvmEventReader.CODE_CACHE_STATISTICS));
        if (JdkInternals.getJavaVersion() >= 17) {
          events.add(JvmEventReader.SYSTEM_GC);
        }
        if (deoptimizationProbe != null) {
          events.add(JvmEventReader.DEOPTIMIZATION);
        }
        context.setProperty(PropertyKeys.JVM_EVENTS, String.join(",", events));
      }
    }
  }

  @Override
  public void recordingStateChanged(Recording changed) {
    // jcmd's JFR.dump makes a short-lived recording with id 0.
    if (!changed.getName().equals(RECORDING_NAME) && changed.getId() != 0) {
      failed = true;
      HaltHook.disable();
      ShutdownSequence.restoreLastHook();
      warnFallback(JfrSamplerFactory.OTHER_RECORDING_REASON);
    }
  }

  private void checkOtherRecordings() {
    FlightRecorder.getFlightRecorder().getRecordings().forEach(this::recordingStateChanged);
  }

  /** The periodic hook of {@link ClockEvent}. */
  @Override
  public void run() {
    ClockEvent.emit(context.getJvmId());
  }

  @Override
  public String getName() {
    return settings.usesCpuTimeSampler() ? "jfr-cpu-time" : "jfr";
  }

  @Override
  public double getScanMillis() {
    return settings.period.getScanMillis();
  }

  @Override
  public void poll() {
    if (settings.rateLimiter.advanceDutyCycle(System.nanoTime())) {
      applySettings();
    }
    DeoptimizationProbe probe = deoptimizationProbe;
    if (probe != null && probe.isDue(settings.hasInitialRate()) && !ShutdownSequence.isExiting()) {
      double busyCoreCount = settings.getBusyCoreCount();
      synchronized (chunkWriter.recorderLock) {
        try {
          if (isOnlyRunningRecording()) {
            probe.recordWindow(busyCoreCount);
          }
        } catch (ReflectiveOperationException e) {
          deoptimizationProbe = null;
          AgentLog.logError("switching JFR's deoptimization event", e);
        }
      }
    }
  }

  @Override
  public void update(CounterSnapshot snapshot, SamplingRate rate) {
    settings.update(snapshot, rate);
    applySettings();
  }

  private synchronized void applySettings() {
    Map<String, String> next = settings.toMap();
    if (!next.equals(appliedSettings) && !failed && !ShutdownSequence.isExiting()) {
      appliedSettings = next;
      recording.setSettings(next);
    }
  }

  @Override
  public boolean isOverloaded() {
    return overloaded;
  }

  @Override
  public boolean hasFailed() {
    if (!failed
        && recording.getState() != RecordingState.RUNNING
        && !ShutdownSequence.isExiting()) {
      failed = true;
      warnFallback("the JFR recording named " + RECORDING_NAME + " was stopped");
    }
    return failed;
  }

  @Override
  public void recordAttempt(TaskAttempt attempt) {
    new AttemptEvent(attempt).commit();
  }

  @Override
  public @Nullable SampleBatch drain(
      ProfileSink sink, List<OsThread> threads, SafepointBudget budget) throws Exception {
    for (OsThread thread : threads) {
      if (thread.isActive()) {
        new ThreadCpuEvent(thread).commit();
      }
    }
    ClockEvent.emit(context.getJvmId());
    byte[] dump = dumpRecording(budget);
    if (dump == null) {
      return null;
    }
    settings.checkSigprofConflict();
    overloaded = dump.length > OVERLOAD_DUMP_BYTES;
    DeoptimizationProbe probe = deoptimizationProbe;
    SampleBatch batch = parser.parseDump(dump, sink, probe == null ? 1 : probe.drainScale());
    appendToJfrFile(dump);
    return batch;
  }

  @Override
  public void close() {
    closeLock.lock();
    try {
      closed = true;
      FlightRecorder.removeListener(this);
      FlightRecorder.removePeriodicEvent(this);
      recording.close();
      HaltHook.disable();
      ShutdownSequence.restoreLastHook();
      dumpFile.close();
    } catch (IOException e) {
      AgentLog.logError("closing the JFR dump file", e);
    } finally {
      closeLock.unlock();
    }
  }

  private byte @Nullable [] dumpRecording(SafepointBudget budget)
      throws ReflectiveOperationException {
    if (!JfrSamplerFactory.hasFreeSpace(tempDirectory)) {
      failed = true;
      warnFallback(tempDirectory + " is missing or has less than the 64 MB free that JFR needs");
      return null;
    }

    closeLock.lock();
    try {
      if (closed || !writeChunk(budget)) {
        return null;
      }
      ThreadEvent.emitAll();
      long chunkBytes = dumpFile.readChunkSize();
      if (chunkBytes == 0) {
        AgentLog.warn("JFR could not open its dump file, so some of its samples are missing");
        return null;
      }
      if (HeapMetrics.getFreeHeapBytes()
          < MIN_FREE_HEAP_BYTES + HEAP_BYTES_PER_CHUNK_BYTE * chunkBytes) {
        AgentLog.warn(
            "the heap is nearly full, so JFR's samples are discarded until it has more free space");
        return null;
      }
      return dumpFile.readBytes(chunkBytes);
    } catch (IOException e) {
      failed = true;
      JfrSamplerFactory.warnCannotReserve(tempDirectory, e);
      return null;
    } finally {
      closeLock.unlock();
    }
  }

  /** Returns false if the recording has stopped, or if another one exists. */
  private boolean writeChunk(SafepointBudget budget)
      throws IOException, ReflectiveOperationException {
    dumpFile.prepareForChunk();
    synchronized (chunkWriter.recorderLock) {
      if (!isOnlyRunningRecording()) {
        return false;
      }
      SafepointBudget.Pause pause = budget.beginPause(true);
      chunkWriter.writeChunk(dumpFile.getPath());
      budget.endFlush(pause);
      return true;
    }
  }

  /** The result is valid while the caller holds {@link JfrChunkWriter#recorderLock}. */
  private boolean isOnlyRunningRecording() {
    // Listeners are notified only after a recording's first events, which include the environment.
    checkOtherRecordings();
    return !failed && recording.getState() == RecordingState.RUNNING;
  }

  private void appendToJfrFile(byte[] dump) {
    ProfileFiles files = context.getFiles();
    if (files == null) {
      return;
    }
    Path file = files.getSibling(".jfr");
    if (file.toFile().length() + dump.length
        > context.getOptions().getNumber(AgentOption.MAXSIZE) * (1 << 20)) {
      AgentLog.addNote(
          "profile.jfr reached its size cap (option maxsize) and ends there; reports are not affected");
    } else if (!JfrSamplerFactory.hasFreeSpace(files.getDirectory().toFile())) {
      AgentLog.addNote(
          "the log directory is missing or has less than 64 MB free, so profile.jfr is incomplete; reports do not need it");
    } else {
      try {
        PrivateFiles.append(file, dump);
      } catch (IOException e) {
        files.warnCannotWrite(e);
      }
    }
  }
}
