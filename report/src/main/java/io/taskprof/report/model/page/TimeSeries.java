package io.taskprof.report.model.page;

import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;

import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.analysis.usage.TimeBuckets;
import io.taskprof.report.format.Schema;
import io.taskprof.report.job.Host;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.model.JobReport;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/** CPU, memory and GC over time: the mean in each time bucket, summed over JVMs. */
final class TimeSeries {
  private static final int MAX_BUCKETS = 240;

  /** The cumulative times, in nanoseconds, whose rates the page plots. */
  private static final Map<String, ToLongFunction<CounterSnapshot>> TIMES = new LinkedHashMap<>();

  private static final Set<Gauge> GAUGES =
      EnumSet.of(
          Gauge.RESIDENT_BYTES,
          Gauge.HEAP_COMMITTED_BYTES,
          Gauge.HEAP_USED_BYTES,
          Gauge.HEAP_LIVE_BYTES);

  static {
    TIMES.put("user", snapshot -> snapshot.process.getUserNanos());
    TIMES.put("system", snapshot -> snapshot.process.getSystemNanos());
    TIMES.put("runQueue", snapshot -> snapshot.process.get(Counter.RUN_QUEUE_NANOS));
    TIMES.put("gcPause", snapshot -> snapshot.process.get(Counter.GC_PAUSE_NANOS));
    TIMES.put("gc", snapshot -> snapshot.getGroup(ThreadKind.GC).getCpuNanos());
    TIMES.put("jit", snapshot -> snapshot.getGroup(ThreadKind.JIT).getCpuNanos());
  }

  private final TimeBuckets buckets;

  private TimeSeries(TimeBuckets buckets) {
    this.buckets = buckets;
  }

  /** The result's first row sums all hosts and has an empty host. A row for each host follows. */
  static Map<String, Object> create(JobReport report, List<Host> hosts) {
    Map<String, List<JvmProfile>> jvmsByHost = new LinkedHashMap<>();
    jvmsByHost.put("", report.jvms);
    hosts.forEach(host -> jvmsByHost.put(host.name, host.jvms));
    TimeSeries series =
        new TimeSeries(new TimeBuckets(report.startMillis, report.endMillis, MAX_BUCKETS, 1));
    Schema<Map.Entry<String, List<JvmProfile>>> schema = Schema.empty();
    for (Map.Entry<String, ToLongFunction<CounterSnapshot>> time : TIMES.entrySet()) {
      schema =
          schema.add(
              time.getKey(), VALUE, row -> series.computeRates(row.getValue(), time.getValue()));
    }
    for (Gauge gauge : GAUGES) {
      schema = schema.add(gauge.key, VALUE, row -> series.computeKilobytes(row.getValue(), gauge));
    }
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("bucketMillis", series.buckets.widthMillis);
    data.put("rows", schema.add("host", TEXT, Map.Entry::getKey).toTable(jvmsByHost.entrySet()));
    return data;
  }

  /** Returns the rate of {@code getNanos} in each bucket, in milliseconds per second. */
  private long[] computeRates(List<JvmProfile> jvms, ToLongFunction<CounterSnapshot> getNanos) {
    double[] sums = new double[buckets.count];
    for (JvmProfile jvm : jvms) {
      long fromMillis = jvm.startMillis;
      long previousNanos = 0;
      for (CounterSnapshot snapshot : jvm.snapshots) {
        long nanos = Math.max(previousNanos, getNanos.applyAsLong(snapshot));
        if (snapshot.timeMillis > fromMillis) {
          double rate = (nanos - previousNanos) / 1e3 / (snapshot.timeMillis - fromMillis);
          addInterval(sums, fromMillis, snapshot.timeMillis, rate);
          fromMillis = snapshot.timeMillis;
          previousNanos = nanos;
        }
      }
    }
    return Arrays.stream(sums).mapToLong(Math::round).toArray();
  }

  private long[] computeKilobytes(List<JvmProfile> jvms, Gauge gauge) {
    double[] sums = new double[buckets.count];
    for (JvmProfile jvm : jvms) {
      long fromMillis = jvm.startMillis;
      for (CounterSnapshot snapshot : jvm.snapshots) {
        addInterval(sums, fromMillis, snapshot.timeMillis, snapshot.getGauge(gauge) / 1024.0);
        fromMillis = snapshot.timeMillis;
      }
    }
    return Arrays.stream(sums).mapToLong(Math::round).toArray();
  }

  /** Adds {@code value} to each bucket, weighted by the fraction of it that the interval covers. */
  private void addInterval(double[] sums, long fromMillis, long toMillis, double value) {
    if (fromMillis < toMillis) {
      buckets.forEachOverlap(
          fromMillis, toMillis, (bucket, fraction) -> sums[bucket] += value * fraction);
    }
  }
}
