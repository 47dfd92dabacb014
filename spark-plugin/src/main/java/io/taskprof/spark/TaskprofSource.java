package io.taskprof.spark;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import io.taskprof.agent.spi.FlushContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.Profile;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.metrics.source.Source;

/** Publishes the process's running totals through Spark's metrics system, in milliseconds. */
final class TaskprofSource implements Source, RecorderListener {

  private final MetricRegistry registry = new MetricRegistry();
  private volatile Counters process = Counters.NONE;
  private volatile long throttledMicros;

  TaskprofSource() {
    registerGauge("userMillis", () -> process.getUserNanos() / 1_000_000);
    registerGauge("systemMillis", () -> process.getSystemNanos() / 1_000_000);
    registerGauge("runQueueMillis", () -> process.get(Counter.RUN_QUEUE_NANOS) / 1_000_000);
    registerGauge("throttledMillis", () -> throttledMicros / 1000);
  }

  /** Call this once the application has its id, which is part of each metric's name. */
  void register(SparkEnv env) {
    env.metricsSystem().registerSource(this);
  }

  @Override
  public String sourceName() {
    return "taskprof";
  }

  @Override
  public MetricRegistry metricRegistry() {
    return registry;
  }

  @Override
  public void onSnapshot(FlushContext recording, CounterSnapshot snapshot) {
    process = snapshot.process;
  }

  @Override
  public void afterFlush(Profile profile, FlushReason reason) {
    List<HostSnapshot> snapshots = profile.hostSnapshots;
    if (!snapshots.isEmpty()) {
      // The cgroup may be older than this JVM.
      throttledMicros =
          getThrottledMicros(snapshots.get(snapshots.size() - 1))
              - getThrottledMicros(snapshots.get(0));
    }
  }

  private static long getThrottledMicros(HostSnapshot snapshot) {
    return snapshot.values.getOrDefault(HostCounterKeys.THROTTLED_MICROS, 0L);
  }

  private void registerGauge(String name, Gauge<Long> gauge) {
    registry.register(name, gauge);
  }
}
