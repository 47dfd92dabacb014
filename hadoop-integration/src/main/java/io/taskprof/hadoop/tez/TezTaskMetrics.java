package io.taskprof.hadoop.tez;

import io.taskprof.profile.TaskMetricKeys;
import java.util.Map;
import java.util.TreeMap;
import org.apache.tez.common.counters.CounterGroup;
import org.apache.tez.common.counters.TezCounter;
import org.apache.tez.common.counters.TezCounters;

/** Derives an attempt's task metrics from the Tez counters of its inputs and outputs. */
final class TezTaskMetrics {
  /** Pairs of a Tez counter and the task metric that it is added to. */
  private static final String[][] METRICS_BY_COUNTER = {
    {"INPUT_RECORDS_PROCESSED", TaskMetricKeys.RECORDS_IN},
    {"REDUCE_INPUT_RECORDS", TaskMetricKeys.RECORDS_IN},
    {"INPUT_SPLIT_LENGTH_BYTES", TaskMetricKeys.BYTES_IN},
    {"SHUFFLE_BYTES", TaskMetricKeys.BYTES_IN},
    {"SHUFFLE_BYTES", TaskMetricKeys.SHUFFLE_BYTES_IN},
    {"OUTPUT_RECORDS", TaskMetricKeys.RECORDS_OUT},
    {"OUTPUT_BYTES", TaskMetricKeys.BYTES_OUT},
    {"SPILLED_RECORDS", TaskMetricKeys.SPILLED_RECORDS},
    {"ADDITIONAL_SPILLS_BYTES_WRITTEN", TaskMetricKeys.SPILLED_BYTES}
  };

  private TezTaskMetrics() {}

  static Map<String, Long> fromCounters(TezCounters counters) {
    Map<String, Long> metrics = new TreeMap<>();
    for (CounterGroup group : counters) {
      if (group.getName().equals("org.apache.tez.common.counters.TaskCounter")) {
        for (TezCounter counter : group) {
          addCounter(counter, metrics);
        }
      }
    }
    return metrics;
  }

  private static void addCounter(TezCounter counter, Map<String, Long> metrics) {
    for (String[] pair : METRICS_BY_COUNTER) {
      if (pair[0].equals(counter.getName())) {
        metrics.merge(pair[1], counter.getValue(), Long::sum);
      }
    }
  }
}
