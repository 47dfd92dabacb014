package io.taskprof.agent.sampling;

import io.taskprof.agent.counters.threads.OsThread;
import io.taskprof.agent.jvm.safepoint.SafepointBudget;
import io.taskprof.agent.sampling.attribution.SampleBatch;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.ProfileSink;
import io.taskprof.profile.TaskAttempt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source of samples and events other than thread dumps. All methods except {@link #poll} are
 * called on the recorder thread.
 */
public interface Sampler {
  /** The value of {@link io.taskprof.profile.Fact#SAMPLER}. */
  String getName();

  /** The time that it takes to inspect all threads, once in each sampling period. */
  double getScanMillis();

  /** Called on the sampler thread at each poll. */
  void poll();

  /** Called at each counter snapshot. */
  void update(CounterSnapshot snapshot, SamplingRate rate);

  /** Whether the last {@link #drain} was so large that the initial high rate should end. */
  boolean isOverloaded();

  /** Whether it has stopped permanently, which leaves thread dumps as the only source. */
  boolean hasFailed();

  /**
   * Returns the weighted samples and the events since the last call; null if they are lost.
   *
   * @param budget is charged with the safepoints that this takes
   */
  @Nullable SampleBatch drain(ProfileSink sink, List<OsThread> threads, SafepointBudget budget)
      throws Exception;

  void recordAttempt(TaskAttempt attempt);

  void close();
}
