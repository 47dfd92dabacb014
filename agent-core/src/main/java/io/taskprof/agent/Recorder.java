package io.taskprof.agent;

import io.taskprof.agent.attempt.AttemptTracker;
import io.taskprof.agent.counters.host.HostMonitor;
import io.taskprof.agent.engine.EngineTransformer;
import io.taskprof.agent.hprof.HprofInstaller;
import io.taskprof.agent.jvm.patch.JdkPatches;
import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.AttemptRegistry;
import io.taskprof.agent.spi.JfrEventConsumer;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.spi.RecorderListener.FlushReason;
import io.taskprof.agent.support.AgentOptions;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StageInfo;
import java.lang.instrument.Instrumentation;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * The composition root. It installs the transformers, listeners and shutdown hook, and holds the
 * state that other threads share with the {@link RecordingSession}.
 */
final class Recorder implements AgentContext {
  final AttemptTracker attempts = new AttemptTracker();
  final MetadataQueue metadata = new MetadataQueue();
  final List<RecorderListener> listeners = new CopyOnWriteArrayList<>();
  final CountDownLatch samplingStarted = new CountDownLatch(1);

  /** The thread that created the recorder: with {@code -javaagent}, the main thread. */
  final Thread startingThread = Thread.currentThread();

  final RecorderThread thread = new RecorderThread(this);
  final ShutdownHook shutdownHook = new ShutdownHook(this);

  // Published by the recording session.
  volatile String jvmId = "";
  volatile @Nullable ProfileFiles files;
  volatile @Nullable Profile latestProfile;

  private final String mainClass;
  private final @Nullable Instrumentation instrumentation;
  private final EngineTransformer engineTransformer = new EngineTransformer(this);
  private final List<JfrEventConsumer> eventConsumers = new CopyOnWriteArrayList<>();
  private @Nullable HprofInstaller hprofInstaller;
  private volatile AgentOptions options = AgentOptions.DEFAULTS;
  private volatile boolean hasEngine;
  private volatile boolean isIncludedInJobReport;

  Recorder(String mainClass, @Nullable Instrumentation instrumentation) {
    this.mainClass = mainClass;
    this.instrumentation = instrumentation;
    hasEngine = EngineTransformer.isEngineMainClass(mainClass);
  }

  /** With instrumentation, call this on the main thread before the main class loads. */
  void start(String optionText) {
    addListener(new HostMonitor(this));
    options = options.with(optionText);
    if (instrumentation != null) {
      instrumentation.addTransformer(engineTransformer);
      JdkPatches.install(instrumentation, hasEngine);
    }
    installHprofListeners();
    shutdownHook.install();
    thread.start();
  }

  @Override
  public synchronized void addOptions(String optionText) {
    options = options.with(optionText);
    installHprofListeners();
  }

  /** Loads no hprof class unless an option needs it. */
  private synchronized void installHprofListeners() {
    if (options.needsHprofListeners()) {
      if (hprofInstaller == null) {
        hprofInstaller = new HprofInstaller(this);
      }
      hprofInstaller.install();
    }
  }

  /** Whether no engine reports attempts, so that one {@link ImplicitAttempt} covers the JVM. */
  boolean isEngineless() {
    return !attempts.hasBegunAny() && !(hasEngine && engineTransformer.isEngineSupported());
  }

  boolean isIncludedInJobReport() {
    return isIncludedInJobReport;
  }

  @Override
  public AgentOptions getOptions() {
    return options;
  }

  @Override
  public @Nullable Instrumentation getInstrumentation() {
    return instrumentation;
  }

  @Override
  public String getMainClass() {
    return mainClass;
  }

  @Override
  public String getJvmId() {
    return jvmId;
  }

  @Override
  public @Nullable ProfileFiles getFiles() {
    return files;
  }

  @Override
  public AttemptRegistry getAttempts() {
    return attempts;
  }

  @Override
  public void setProperty(String key, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      if (key.equals(PropertyKeys.ENGINE)) {
        hasEngine = true;
      }
      metadata.put(key, value);
    }
  }

  @Override
  public void setStage(StageInfo stage) {
    metadata.put(stage);
  }

  @Override
  public void addListener(RecorderListener listener) {
    listeners.add(listener);
  }

  @Override
  public void addEventConsumer(JfrEventConsumer consumer) {
    eventConsumers.add(consumer);
  }

  @Override
  public List<JfrEventConsumer> getEventConsumers() {
    return Collections.unmodifiableList(eventConsumers);
  }

  @Override
  public boolean awaitSampling(long timeoutMillis) {
    return ProfilerThread.await(samplingStarted, timeoutMillis);
  }

  @Override
  public void requestFlush() {
    thread.requestFlush(FlushReason.REQUESTED);
  }

  @Override
  public @Nullable Profile flush(long timeoutMillis) {
    ProfilerThread.await(thread.requestFlush(FlushReason.REQUESTED), timeoutMillis);
    return latestProfile;
  }

  @Override
  public void markIncludedInJobReport() {
    isIncludedInJobReport = true;
  }

  @Override
  public void setShutdownTimeout(long timeoutMillis) {
    shutdownHook.timeoutMillis = timeoutMillis;
  }
}
