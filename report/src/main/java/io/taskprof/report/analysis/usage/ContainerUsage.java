package io.taskprof.report.analysis.usage;

import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JvmProfile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The usage and the allocation of one JVM and its child processes, up to its last snapshot. */
public final class ContainerUsage {
  public final JvmProfile jvm;
  public final EngineType engine;

  /** The YARN container id, else the JVM id. */
  public final String name;

  public final ResourceAllocation allocation;
  public final double seconds;
  public final CpuMemoryUsage usage;
  public final MemoryUsage peak;

  /** One interval for each pair of consecutive snapshots. */
  public final List<UsageInterval> intervals;

  /** An interval within which usage is treated as constant. */
  public static final class UsageInterval {
    public final long startMillis;
    public final long endMillis;
    public final CpuMemoryUsage usage;
    final MemoryUsage memory;

    UsageInterval(long startMillis, long endMillis, CpuMemoryUsage usage, MemoryUsage memory) {
      this.startMillis = startMillis;
      this.endMillis = endMillis;
      this.usage = usage;
      this.memory = memory;
    }
  }

  public ContainerUsage(JvmProfile jvm) {
    this.jvm = jvm;
    engine = EngineType.fromKey(jvm.getProperty(PropertyKeys.ENGINE));
    name = jvm.getDisplayName();
    allocation = new ResourceAllocation(jvm);
    List<MemoryUsage> memorySamples = MemoryUsage.fromSnapshots(jvm.snapshots);
    List<UsageInterval> intervalList = new ArrayList<>();
    MemoryUsage recordedPeak = MemoryUsage.fromRecordedPeaks(jvm.lastSnapshot);
    MemoryUsage maxMemory = recordedPeak;
    CpuMemoryUsage totalUsage = CpuMemoryUsage.NONE;
    long millis = jvm.startMillis;
    long cpuNanos = 0;
    for (int i = 0; i < memorySamples.size(); i++) {
      CounterSnapshot snapshot = jvm.snapshots.get(i);
      Counters process = i == memorySamples.size() - 1 ? jvm.processCounters : snapshot.process;
      long nextCpuNanos =
          Math.max(cpuNanos, process.getCpuNanos() + snapshot.children.getCpuNanos());
      long nextMillis = Math.max(millis, snapshot.timeMillis);
      double intervalSeconds = (nextMillis - millis) / 1e3;
      MemoryUsage meanMemory =
          MemoryUsage.NONE
              .plus(memorySamples.get(Math.max(0, i - 1)), 0.5)
              .plus(memorySamples.get(i), 0.5);
      CpuMemoryUsage intervalUsage =
          new CpuMemoryUsage(
              ResourceUsage.of(allocation.cores * intervalSeconds, (nextCpuNanos - cpuNanos) / 1e9),
              ResourceUsage.of(
                  allocation.memoryMb * intervalSeconds, meanMemory.residentMb * intervalSeconds));
      maxMemory = maxMemory.max(memorySamples.get(i));
      // A snapshot in the same millisecond as its predecessor joins the next interval.
      if (intervalSeconds > 0) {
        intervalList.add(new UsageInterval(millis, nextMillis, intervalUsage, meanMemory));
        totalUsage = totalUsage.plus(intervalUsage);
        millis = nextMillis;
        cpuNanos = nextCpuNanos;
      }
    }
    seconds = (millis - jvm.startMillis) / 1e3;
    usage = totalUsage;
    // Prefers the recorded peak: heap usage before the first GC is mostly garbage.
    peak =
        recordedPeak.liveHeapMb > 0 ? maxMemory.withLiveHeap(recordedPeak.liveHeapMb) : maxMemory;
    intervals = Collections.unmodifiableList(intervalList);
  }

  public static List<ContainerUsage> createAll(Job job) {
    List<ContainerUsage> containers = new ArrayList<>();
    for (JvmProfile jvm : job.jvms) {
      containers.add(new ContainerUsage(jvm));
    }
    return containers;
  }

  public Map<String, List<JobAttempt>> getAttemptsByStage() {
    return jvm.attempts.stream().collect(Collectors.groupingBy(attempt -> attempt.stage));
  }

  /** Returns the number of attempts that this container can run concurrently. */
  public double getSlotCount() {
    if (engine != EngineType.SPARK) {
      return 1;
    }
    // A pod's CPU request may be above or below the cores that its executor divides into slots.
    boolean hasPodRequest =
        !allocation.getSetting("spark.kubernetes.executor.request.cores").isEmpty();
    double cores =
        Math.max(
            hasPodRequest ? 1 : allocation.cores,
            allocation.getNumericSetting("spark.executor.cores"));
    // Spark divides decimal numbers exactly.
    return Math.max(1, Math.floor(cores / getCoresPerSlot() + 1e-9));
  }

  /** May be fractional from Spark 4.3. */
  public double getCoresPerSlot() {
    double cores = allocation.getNumericSetting("spark.task.cpus");
    return cores > 0 ? cores : 1;
  }

  public double getAttemptSeconds() {
    double nanos = 0;
    for (JobAttempt attempt : jvm.attempts) {
      nanos += (double) attempt.attempt.wallNanos;
    }
    return nanos / 1e9;
  }
}
