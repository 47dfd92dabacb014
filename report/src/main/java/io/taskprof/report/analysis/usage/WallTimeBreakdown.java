package io.taskprof.report.analysis.usage;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.report.analysis.metrics.AttemptTimes;
import io.taskprof.report.analysis.metrics.Bottleneck;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.JobAttempt;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The wall time of a set of attempts by {@link Bottleneck}, derived from counters alone. */
public final class WallTimeBreakdown {
  public static final WallTimeBreakdown NONE =
      new WallTimeBreakdown(new double[Bottleneck.values().length]);

  /** From this fraction on, GC is the bottleneck even if another component is larger. */
  private static final double MEMORY_BOUND_FRACTION = 0.3;

  /** The assumed disk throughput, used if no thread was sampled in a blocked state. */
  private static final double DISK_BYTES_PER_SECOND = 100e6;

  private static final Pattern STORAGE_WAIT =
      Pattern.compile(
          "^(f(data)?sync|msync|pread|pwrite|open|openat|getdents) |folio|_page|io_schedule|blk_|jbd2|ext4|xfs|xlog|balance_dirty|rq_qos");
  private static final Pattern NETWORK_WAIT =
      Pattern.compile(
          "^(recv|send|connect|accept|epoll|p?poll|p?select)|sk_|tcp_|inet_|wait_woken|unix_stream");

  private final double[] seconds;

  private WallTimeBreakdown(double[] seconds) {
    this.seconds = seconds;
  }

  /** All {@code attempts} must have run in {@code container}. */
  public static WallTimeBreakdown of(ContainerUsage container, List<JobAttempt> attempts) {
    AttemptTotals totals = AttemptTotals.of(attempts);
    Counters counters = totals.counters;
    double wallSeconds = totals.wallNanos / 1e9;
    double childSeconds =
        container.jvm.lastSnapshot.children.getCpuNanos()
            / 1e9
            * wallSeconds
            / Math.max(1e-9, container.getAttemptSeconds());
    double gcSeconds = Math.min(wallSeconds, counters.get(Counter.GC_PAUSE_NANOS) / 1e9);
    double idleSeconds = AttemptTimes.getIdleNanos(totals, 1e9 * childSeconds) / 1e9;
    double computeSeconds = wallSeconds - gcSeconds - idleSeconds;
    double shuffleSeconds =
        Statistics.computeSum(
                attempts, attempt -> AttemptTimes.getShuffleWaitNanos(attempt.attempt))
            / 1e9;

    Map<String, Double> blocked =
        HostMetrics.fromInterval(
                Collections.singleton(container.jvm), totals.startMillis, totals.endMillis)
            .getBlockedFractions();
    double storage = 0;
    double network = 0;
    double blockedFraction = 0;
    for (Map.Entry<String, Double> waitChannel : blocked.entrySet()) {
      blockedFraction += waitChannel.getValue();
      if (STORAGE_WAIT.matcher(waitChannel.getKey()).find()) {
        storage += waitChannel.getValue();
      } else if (NETWORK_WAIT.matcher(waitChannel.getKey()).find()) {
        network += waitChannel.getValue();
      }
    }
    double diskBytes =
        (double) counters.get(Counter.DISK_READ_BYTES) + counters.get(Counter.DISK_WRITTEN_BYTES);
    // Idle time beyond the fraction of blocked samples has no known cause.
    double secondsPerFraction =
        blockedFraction > 0 ? Math.min(idleSeconds / blockedFraction, wallSeconds) : 0;
    network = Math.min(idleSeconds, Math.max(shuffleSeconds, network * secondsPerFraction));
    storage =
        Math.min(
            idleSeconds - network,
            blockedFraction > 0 ? storage * secondsPerFraction : diskBytes / DISK_BYTES_PER_SECOND);
    return new WallTimeBreakdown(
        new double[] {
          computeSeconds, gcSeconds, storage, network, idleSeconds - storage - network
        });
  }

  public WallTimeBreakdown plus(WallTimeBreakdown other) {
    double[] sum = new double[seconds.length];
    Arrays.setAll(sum, i -> seconds[i] + other.seconds[i]);
    return new WallTimeBreakdown(sum);
  }

  public double getSeconds(Bottleneck bottleneck) {
    return seconds[bottleneck.ordinal()];
  }

  public double getTotalSeconds() {
    return Arrays.stream(seconds).sum();
  }

  /** Returns a value in [0, 1], or NaN if the total wall time is 0. */
  public double getFraction(Bottleneck bottleneck) {
    return getSeconds(bottleneck) / getTotalSeconds();
  }

  public Bottleneck getBottleneck() {
    return getFraction(Bottleneck.MEMORY) >= MEMORY_BOUND_FRACTION
        ? Bottleneck.MEMORY
        : Collections.max(
            Arrays.asList(Bottleneck.values()), Comparator.comparingDouble(this::getSeconds));
  }
}
