package io.taskprof.agent;

import io.taskprof.agent.attempt.AttemptAggregator;
import io.taskprof.agent.attempt.AttemptContext;
import io.taskprof.agent.jfr.JfrSamplerFactory;
import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.agent.jvm.shutdown.ShutdownSequence;
import io.taskprof.agent.sampling.SamplingSession;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.AgentOptions;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.ProfileSink;
import io.taskprof.profile.TaskAttempt;
import org.jspecify.annotations.Nullable;

/**
 * Starts and stops stack sampling as the options specify. Logs the sampler's errors, so that
 * counters are still recorded.
 */
final class SamplingController implements Runnable {
  private final Recorder recorder;

  private final CounterCollector collector;
  private @Nullable SamplingSession sampling;
  private boolean isForced;
  private boolean isFlushPostponed;

  SamplingController(Recorder recorder, CounterCollector collector) {
    this.recorder = recorder;

    this.collector = collector;
  }

  /** Enables sampling from the next {@link #applyOptions}, whatever the options are. */
  void forceEnabled() {
    isForced = true;
  }

  void applyOptions(AgentOptions options, long ageNanos) {
    boolean enabled =
        isForced
            || (options.is(AgentOption.LEVEL, "full")
                && ageNanos >= options.getNumber(AgentOption.DELAY) * 1e9);
    if (enabled && !ThreadClocks.AVAILABLE) {
      AgentLog.warn("this JVM lacks the module java.management, so there are no stacks");
    } else if (enabled && sampling == null && !ShutdownSequence.isExiting()) {
      sampling =
          new SamplingSession(
              recorder,
              recorder.attempts,
              collector.threads,
              collector.safepoints,
              () -> JfrSamplerFactory.startSampler(recorder),
              this);
      collector.aggregator.setListener(sampling);
    } else if (!enabled && sampling != null) {
      sampling.close();
      sampling = null;
      collector.aggregator.setListener(null);
    }
  }

  /** Called when the sampler has started. */
  @Override
  public void run() {
    recorder.thread.requestSnapshot();
  }

  void onSnapshot(CounterSnapshot snapshot, @Nullable AttemptContext implicitAttempt) {
    try {
      if (sampling != null) {
        sampling.onSnapshot(snapshot, implicitAttempt);
        if (sampling.isStartupComplete()) {
          recorder.samplingStarted.countDown();
        }
      }
    } catch (Throwable e) {
      AgentLog.logError("recording stacks", e);
    }
  }

  /** {@link AttemptAggregator} reports the end of all other attempts. */
  void onImplicitAttemptEnded(TaskAttempt attempt) {
    if (sampling != null) {
      sampling.onAttemptEnded(attempt);
    }
  }

  void discardBatch() {
    if (sampling != null) {
      sampling.discardBatch();
    }
  }

  /** Flushes now, or at the first snapshot at which the safepoint budget permits it. */
  void flushWithinBudget(ProfileSink sink) {
    isFlushPostponed = sampling != null && !sampling.canFlushWithinBudget();
    if (!isFlushPostponed) {
      flush(sink);
    }
  }

  void retryPostponedFlush(ProfileSink sink) {
    if (isFlushPostponed) {
      flushWithinBudget(sink);
    }
  }

  void flush(ProfileSink sink) {
    isFlushPostponed = false;
    try {
      if (sampling != null) {
        sampling.flush(sink);
      }
    } catch (Throwable e) {
      AgentLog.logError("recording stacks", e);
    }
  }
}
