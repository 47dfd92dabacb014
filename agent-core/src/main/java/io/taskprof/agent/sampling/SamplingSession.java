package io.taskprof.agent.sampling;

import io.taskprof.agent.attempt.AttemptAggregator;
import io.taskprof.agent.attempt.AttemptContext;
import io.taskprof.agent.attempt.AttemptTracker;
import io.taskprof.agent.attempt.TaskThread;
import io.taskprof.agent.counters.threads.ThreadTable;
import io.taskprof.agent.jvm.MonotonicClock;
import io.taskprof.agent.jvm.safepoint.SafepointBudget;
import io.taskprof.agent.sampling.attribution.PollWindows;
import io.taskprof.agent.sampling.attribution.SampleAttributor;
import io.taskprof.agent.sampling.attribution.SampleBatch;
import io.taskprof.agent.sampling.attribution.SampleYield;
import io.taskprof.agent.sampling.attribution.ThreadTimeline;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.ProfileSink;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.TaskAttempt;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Samples stacks from its construction until {@link #close}. Confined to the recorder thread. */
public final class SamplingSession implements AttemptAggregator.Listener {
  private static final long INITIAL_RATE_NANOS = 20_000_000_000L;

  /** Method timing leaves less CPU time for samples. */
  private static final long INITIAL_RATE_WITH_TIMING_NANOS = 2_000_000_000L;

  private final AgentContext context;
  private final AttemptTracker attempts;
  private final ThreadTable threads;
  private final SafepointBudget budget;
  private final SampleAttributor attributor = new SampleAttributor();
  private final PollSchedule schedule = new PollSchedule();
  private final SamplerStartupThread startupThread;
  private final SamplerThread samplerThread;
  private @Nullable Sampler sampler;
  private TimelineCollector collector;
  private String samplerName = "";
  private boolean startupComplete;
  private long initialRateEndNanos;
  private long batchStartMillis = MonotonicClock.getEpochMillis();

  /**
   * Call immediately after a scan of {@code threads}.
   *
   * @param samplerFactory starts JFR on another thread, and returns null if it is unavailable
   * @param requestSnapshot must cause a call of {@link #onSnapshot}
   */
  public SamplingSession(
      AgentContext context,
      AttemptTracker attempts,
      ThreadTable threads,
      SafepointBudget budget,
      Supplier<@Nullable Sampler> samplerFactory,
      Runnable requestSnapshot) {
    this.context = context;
    this.attempts = attempts;
    this.threads = threads;
    this.budget = budget;
    boolean timesMethods = context.getOptions().isMethodTimingEnabled();
    initialRateEndNanos =
        System.nanoTime() + (timesMethods ? INITIAL_RATE_WITH_TIMING_NANOS : INITIAL_RATE_NANOS);
    collector = new TimelineCollector(attempts, threads);
    startupThread = new SamplerStartupThread(samplerFactory, requestSnapshot);
    samplerThread = new SamplerThread(context, attempts, budget, schedule);
    configurePolls(SamplingRate.INITIAL);
    samplerThread.start();
    try {
      startupThread.start();
    } catch (OutOfMemoryError noThreadLeft) {
      samplerThread.requestStop();
      throw noThreadLeft;
    }
    recordSamplerName();
  }

  /** Whether JFR has started or has failed to start. */
  public boolean isStartupComplete() {
    return startupComplete;
  }

  @Override
  public void onInterval(
      TaskThread thread,
      AttemptContext context,
      long startNanos,
      long endNanos,
      Counters counters) {
    collector.addInterval(thread, context, startNanos, endNanos, counters);
  }

  @Override
  public void onAttemptEnded(TaskAttempt attempt) {
    if (sampler != null) {
      sampler.recordAttempt(attempt);
    }
  }

  /**
   * Call after each scan of the threads.
   *
   * @param implicitContext the context of the application's threads; null if the JVM has an engine
   */
  public void onSnapshot(CounterSnapshot snapshot, @Nullable AttemptContext implicitContext) {
    collector.addScannedIntervals(threads, implicitContext);
    startupComplete = startupThread.isDone();
    if (sampler == null) {
      sampler = startupThread.takeSampler();
    } else if (sampler.hasFailed()) {
      closeSampler();
    }
    SamplingRate rate = selectRate();
    if (schedule.hasSlowPauses() || !budget.permitsDump()) {
      rate = rate.withNativeMethodSamples();
    }
    configurePolls(rate);
    if (sampler != null) {
      sampler.update(snapshot, rate);
    }
    recordSamplerName();
  }

  public void discardBatch() {
    collector = new TimelineCollector(attempts, threads);
    batchStartMillis = MonotonicClock.getEpochMillis();
  }

  /** Whether {@link #flush} needs no safepoint, or the budget permits one. */
  public boolean canFlushWithinBudget() {
    return sampler == null || budget.permitsFlush();
  }

  /** Writes the weighted stacks up to the last counter snapshot to {@code sink}. */
  public void flush(ProfileSink sink) throws Exception {
    long startMillis = batchStartMillis;
    long endMillis = MonotonicClock.getEpochMillis();
    batchStartMillis = endMillis;
    Map<Long, PollWindows> windows = samplerThread.drainWindows();
    SampleBatch batch = null;
    List<ThreadTimeline> timelines;
    try {
      batch = sampler == null ? null : sampler.drain(sink, threads.getRecentThreads(), budget);
    } finally {
      timelines = collector.drainTimelines(batch == null ? new SampleBatch() : batch, windows);
    }
    attributor.attributeSamples(timelines, startMillis, endMillis).forEach(sink::addWeightedStacks);
    if (sampler != null && sampler.isOverloaded()) {
      initialRateEndNanos = System.nanoTime();
    }
  }

  public void close() {
    startupThread.cancel();
    samplerThread.requestStop();
    closeSampler();
  }

  private SamplingRate selectRate() {
    if (System.nanoTime() - initialRateEndNanos < 0) {
      return SamplingRate.INITIAL;
    }
    return sampler == null
        ? SamplingRate.ofSteadyState(new SampleYield(0, 0), 0)
        : SamplingRate.ofSteadyState(attributor.getYield(), sampler.getScanMillis());
  }

  private void configurePolls(SamplingRate rate) {
    schedule.setLimits(rate.minPollMillis * 1_000_000L, rate.maxPollCpuFraction);
    samplerThread.setTargets(threads.getRanking().sampledThreads);
    samplerThread.setSampler(sampler);
  }

  private void closeSampler() {
    Sampler closed = sampler;
    sampler = null;
    if (closed != null) {
      closed.close();
    }
  }

  private void recordSamplerName() {
    String name = sampler == null ? "thread-dumps" : sampler.getName();
    if (!name.equals(samplerName)) {
      samplerName = name;
      context.setProperty(PropertyKeys.SAMPLER, name);
    }
  }
}
