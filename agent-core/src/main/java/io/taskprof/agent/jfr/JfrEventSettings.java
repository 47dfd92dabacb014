package io.taskprof.agent.jfr;

import io.taskprof.agent.jfr.parser.JvmEventReader;
import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.agent.sampling.SamplingRate;
import io.taskprof.agent.sampling.attribution.RoundRobinSampleWeigher;
import io.taskprof.agent.spi.JfrEventConsumer;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.profile.CounterSnapshot;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The allow list of recorded events. JFR's default settings would record the environment. */
final class JfrEventSettings {
  /**
   * Above this thread count, JFR's memory per thread is too high: about 20 KB after the thread's
   * first event, and 60 KB for CPU-time samples. Both apply to idle threads too.
   */
  private static final int HIGH_THREAD_COUNT = 400;

  private static final int MAX_CPU_TIME_PERIOD_MILLIS = 20;
  private static final String SLOW_IO_THRESHOLD = "10 ms";

  private static final String[] PARK_EVENTS = {
    "jdk.JavaMonitorWait", "jdk.ThreadPark", "jdk.ThreadSleep"
  };

  /**
   * JDK 8 and 11 reuse each thread's file event without clearing its duration. After a slow first
   * call they would record every call of that thread as slow, and after a fast one, none.
   */
  private static final String[] SLOW_IO_EVENTS =
      JdkInternals.getJavaVersion() < 17
          ? new String[] {"jdk.SocketRead", "jdk.SocketWrite"}
          : new String[] {
            "jdk.SocketRead", "jdk.SocketWrite", "jdk.FileRead", "jdk.FileWrite", "jdk.FileForce"
          };

  private static final boolean HAS_CPU_TIME_SAMPLER =
      JdkInternals.getJavaVersion() >= 25 && System.getProperty("os.name", "").equals("Linux");

  private final boolean lacksMembar = lacksMembar();
  final SamplingPeriodController period = new SamplingPeriodController(lacksMembar);
  final EventRateLimiter rateLimiter = new EventRateLimiter();
  final boolean throttlesAllocation = JdkInternals.getJavaVersion() >= 16;

  private final List<JfrEventConsumer> consumers;
  private final Set<String> applicationEvents = new HashSet<>();
  private final IoCallRateMonitor callRate = new IoCallRateMonitor();
  private SamplingRate rate = SamplingRate.INITIAL;
  private @Nullable CounterSnapshot lastSnapshot;
  private double busyCoreCount;
  private boolean hasManyThreads;
  private boolean hasSigprofConflict;

  JfrEventSettings(List<JfrEventConsumer> consumers) {
    this.consumers = consumers;
    adaptToThreads();
    checkSigprofConflict();
    if (lacksMembar) {
      AgentLog.addNote("JDK 8 takes fewer samples on a busy host without -XX:+UseMembar");
    }
  }

  /** Call on the recorder thread. */
  synchronized void update(CounterSnapshot snapshot, SamplingRate nextRate) {
    rate = nextRate;
    callRate.update(snapshot);
    if (callRate.isHigh()) {
      AgentLog.addNote(
          "slow file and socket calls were not timed while the JVM made over 50,000 calls a second");
    }
    if (lastSnapshot == null) {
      lastSnapshot = snapshot;
    } else if (snapshot.timeMillis - lastSnapshot.timeMillis >= 1000) {
      long cpuNanos = snapshot.process.getCpuNanos() - lastSnapshot.process.getCpuNanos();
      busyCoreCount = cpuNanos / (1e6 * (snapshot.timeMillis - lastSnapshot.timeMillis));
      lastSnapshot = snapshot;
    }
    adaptToThreads();
  }

  /** Turns the CPU-time sampler off permanently if another profiler uses SIGPROF. */
  synchronized void checkSigprofConflict() {
    if (HAS_CPU_TIME_SAMPLER
        && !hasSigprofConflict
        && (SigprofConflict.HAD_HANDLER || SigprofConflict.isAsyncProfilerLoaded())) {
      hasSigprofConflict = true;
      AgentLog.addNote(
          "another profiler uses SIGPROF, so JFR takes execution samples instead of CPU-time samples");
    }
  }

  synchronized boolean hasInitialRate() {
    return rate.isInitial();
  }

  synchronized double getBusyCoreCount() {
    return busyCoreCount;
  }

  synchronized boolean usesCpuTimeSampler() {
    return HAS_CPU_TIME_SAMPLER && !hasManyThreads && !hasSigprofConflict;
  }

  /** JFR records an application's own events by default, and they could displace the samples. */
  synchronized void disableApplicationEvent(String name) {
    applicationEvents.add(name);
  }

  synchronized Map<String, String> toMap() {
    Map<String, String> settings = new HashMap<>();
    applicationEvents.forEach(event -> settings.put(event + "#enabled", "false"));
    // Without a periodic event, JFR's periodic thread wakes a hundred times a second.
    enableEvent(settings, ClockEvent.NAME, false, "period", "1 s");
    settings.put(AttemptEvent.NAME + "#enabled", "true");
    settings.put(ThreadCpuEvent.NAME + "#enabled", "true");
    settings.put(ThreadEvent.NAME + "#enabled", "true");
    enableEvent(settings, JvmEventReader.GARBAGE_COLLECTION, false, "threshold", "0 ns");
    enableEvent(settings, JvmEventReader.SYSTEM_GC, true, "threshold", "0 ns");
    enableEvent(settings, JvmEventReader.CODE_CACHE_STATISTICS, false, "period", "1 s");
    enableEvent(settings, "jdk.GCPhasePause", false, "threshold", "0 ns");
    if (!callRate.isHigh()) {
      for (String event : SLOW_IO_EVENTS) {
        enableEvent(settings, event, true, "threshold", SLOW_IO_THRESHOLD);
      }
    }
    String waitThreshold = rateLimiter.getWaitThresholdMillis() + " ms";
    enableEvent(settings, "jdk.JavaMonitorEnter", true, "threshold", waitThreshold);
    if (!hasManyThreads) {
      for (String event : PARK_EVENTS) {
        enableEvent(settings, event, true, "threshold", waitThreshold);
      }
    }
    if (throttlesAllocation) {
      String throttle = rate.isInitial() ? "100/s" : "20/s";
      enableEvent(settings, "jdk.ObjectAllocationSample", true, "throttle", throttle);
    } else if (rateLimiter.recordsAllocations()) {
      enableEvent(settings, "jdk.ObjectAllocationInNewTLAB", true, "threshold", "0 ns");
      enableEvent(settings, "jdk.ObjectAllocationOutsideTLAB", true, "threshold", "0 ns");
    }
    if (usesCpuTimeSampler()) {
      // These samples are taken on the task's threads, at a fraction of the cost of the others.
      int periodMillis = Math.min(rate.jfrPeriodMillis, MAX_CPU_TIME_PERIOD_MILLIS);
      enableEvent(settings, "jdk.CPUTimeSample", true, "throttle", periodMillis + " ms");
    } else {
      enableEvent(settings, "jdk.ExecutionSample", true, "period", period.getMillis() + " ms");
      // Without -XX:+UseMembar, the scan for a thread in a native method would take 2% of a core.
      if (rate.samplesNativeMethods && !lacksMembar) {
        String nativePeriod = RoundRobinSampleWeigher.NATIVE_PERIOD_MILLIS + " ms";
        enableEvent(settings, "jdk.NativeMethodSample", true, "period", nativePeriod);
      }
    }
    consumers.forEach(consumer -> settings.putAll(consumer.getSettings()));
    return settings;
  }

  private void adaptToThreads() {
    int threadCount = ThreadClocks.getLiveThreadCount();
    hasManyThreads = threadCount > (hasManyThreads ? HIGH_THREAD_COUNT / 2 : HIGH_THREAD_COUNT);
    period.update(rate, threadCount, busyCoreCount);
  }

  private static boolean lacksMembar() {
    return JdkInternals.getJavaVersion() == 8
        && !ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-XX:+UseMembar");
  }

  private static void enableEvent(
      Map<String, String> settings,
      String event,
      boolean withStackTrace,
      String setting,
      String value) {
    settings.put(event + "#enabled", "true");
    settings.put(event + "#stackTrace", Boolean.toString(withStackTrace));
    settings.put(event + "#" + setting, value);
  }
}
