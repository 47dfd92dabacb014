package io.taskprof.agent.spi;

import java.util.Map;

/** Supplies the engine's own metrics of one attempt, such as records and bytes read. */
public interface TaskMetricsSource {
  /**
   * Returns the totals so far, by the keys of {@link io.taskprof.profile.TaskMetricKeys}. Called on
   * the recorder thread, about once a second while the attempt runs and once after its end. An
   * exception is logged, and this source is not called again.
   */
  Map<String, Long> readMetrics() throws Exception;
}
