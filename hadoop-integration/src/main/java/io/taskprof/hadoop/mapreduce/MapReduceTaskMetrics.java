package io.taskprof.hadoop.mapreduce;

import io.taskprof.agent.spi.TaskMetricsSource;
import io.taskprof.hadoop.adapter.FieldAccess;
import io.taskprof.profile.TaskMetricKeys;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.Task;

/** Derives an attempt's task metrics from its MapReduce counters. */
final class MapReduceTaskMetrics implements TaskMetricsSource {
  private static final String TASK = "TaskCounter.";
  private static final String INPUT_BYTES = "FileInputFormatCounter.BYTES_READ";
  private static final String OUTPUT_BYTES = "FileOutputFormatCounter.BYTES_WRITTEN";

  private final Counters counters;
  private final boolean isMap;

  MapReduceTaskMetrics(Task task) throws ReflectiveOperationException {
    counters = (Counters) FieldAccess.readField(Task.class, "counters", task);
    isMap = task.isMapTask();
  }

  @Override
  public Map<String, Long> readMetrics() {
    Map<String, Long> values = readFrameworkCounters();
    Map<String, Long> metrics = new TreeMap<>();
    if (isMap) {
      copyCounter(values, metrics, TaskMetricKeys.RECORDS_IN, TASK + "MAP_INPUT_RECORDS");
      copyCounter(values, metrics, TaskMetricKeys.RECORDS_OUT, TASK + "MAP_OUTPUT_RECORDS");
      copyCounter(values, metrics, TaskMetricKeys.BYTES_IN, INPUT_BYTES);
      copyCounter(values, metrics, TaskMetricKeys.BYTES_OUT, TASK + "MAP_OUTPUT_BYTES");
    } else {
      copyCounter(values, metrics, TaskMetricKeys.RECORDS_IN, TASK + "REDUCE_INPUT_RECORDS");
      copyCounter(values, metrics, TaskMetricKeys.RECORDS_OUT, TASK + "REDUCE_OUTPUT_RECORDS");
      copyCounter(values, metrics, TaskMetricKeys.BYTES_IN, TASK + "REDUCE_SHUFFLE_BYTES");
      copyCounter(values, metrics, TaskMetricKeys.SHUFFLE_BYTES_IN, TASK + "REDUCE_SHUFFLE_BYTES");
    }
    copyCounter(values, metrics, TaskMetricKeys.BYTES_OUT, OUTPUT_BYTES);
    copyCounter(values, metrics, TaskMetricKeys.SPILLED_RECORDS, TASK + "SPILLED_RECORDS");
    return metrics;
  }

  /**
   * Iterates, because a lookup creates the counter, which can fail a job that is at its counter
   * limit.
   */
  private Map<String, Long> readFrameworkCounters() {
    Map<String, Long> values = new HashMap<>();
    for (Counters.Group group : counters) {
      String name = group.getName();
      if (name.startsWith("org.apache.hadoop.mapreduce.") && !name.endsWith("FileSystemCounter")) {
        String prefix = name.substring(name.lastIndexOf('.') + 1) + ".";
        for (Counters.Counter counter : group) {
          values.put(prefix + counter.getName(), counter.getValue());
        }
      }
    }
    return values;
  }

  private static void copyCounter(
      Map<String, Long> values, Map<String, Long> metrics, String key, String counter) {
    Long value = values.get(counter);
    if (value != null) {
      metrics.putIfAbsent(key, value);
    }
  }
}
