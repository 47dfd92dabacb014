package io.taskprof.it.findings;

import static io.taskprof.it.findings.BatchJob.withCodeRemedy;
import static io.taskprof.it.findings.BatchJob.withFlagRemedy;
import static io.taskprof.it.findings.SavingMetric.ATTEMPT_WALL_TIME;
import static io.taskprof.it.findings.SavingMetric.CPU_TIME;
import static io.taskprof.it.findings.SavingMetric.JOB_DURATION;
import static io.taskprof.it.findings.SavingMetric.LONGEST_ATTEMPT;

import java.util.List;

/** The experiments of {@link RemediesBenchmark}. docs/benchmarks.md lists the other findings. */
final class RemedyCatalog {
  static final List<RemedyExperiment> EXPERIMENTS =
      List.of(
          new RemedyExperiment(
              "tiny-io", "Buffer the stream", ATTEMPT_WALL_TIME, withCodeRemedy("Job01TinyReads")),
          new RemedyExperiment(
              "page-fault-churn",
              "Reuse the native buffer",
              ATTEMPT_WALL_TIME,
              withCodeRemedy("Job02FreshMemory")),
          new RemedyExperiment(
              "fork-storm",
              "Do the work in Java",
              ATTEMPT_WALL_TIME,
              withCodeRemedy("Job03Commands")),
          new RemedyExperiment(
              "context-switch-storm",
              "Pass records in batches",
              ATTEMPT_WALL_TIME,
              withCodeRemedy("Job04HandOvers")),
          new RemedyExperiment(
              "busy-poll", "Block in `select`", CPU_TIME, withCodeRemedy("Job05Polling")),
          new RemedyExperiment(
              "unexplained-system-cpu",
              "Make fewer system calls",
              ATTEMPT_WALL_TIME,
              withCodeRemedy("Job06FileChecks")),
          new RemedyExperiment(
              "gc-pressure",
              "Double the heap",
              ATTEMPT_WALL_TIME,
              withFlagRemedy("Job08FullHeap", "sick", "-Xmx64m", "-Xmx128m")),
          new RemedyExperiment(
              "allocation-hotspot",
              "Reuse the buffer",
              ATTEMPT_WALL_TIME,
              withCodeRemedy("Job09NewBuffers")),
          new RemedyExperiment(
              "lock-contention",
              "Give each thread its own lock",
              ATTEMPT_WALL_TIME,
              withCodeRemedy("Job10SharedLock")),
          new RemedyExperiment(
              "io-wait",
              "Batch the requests",
              ATTEMPT_WALL_TIME,
              withCodeRemedy("Job11RemoteLookups")),
          new RemedyExperiment(
              "serialization-heavy",
              "Write the fields directly",
              ATTEMPT_WALL_TIME,
              withCodeRemedy("Job12JavaSerialization")),
          new RemedyExperiment(
              "exception-heavy",
              "Check the value first",
              ATTEMPT_WALL_TIME,
              withCodeRemedy("Job25BadNumbers")),
          new RemedyExperiment(
              "logging-heavy",
              "Log a count",
              ATTEMPT_WALL_TIME,
              withCodeRemedy("Job26LogPerRecord")),
          new RemedyExperiment(
              "compression-heavy",
              "Use the fastest level",
              ATTEMPT_WALL_TIME,
              withCodeRemedy("Job27BestCompression")),
          new RemedyExperiment(
              "explicit-gc",
              "Remove the call",
              ATTEMPT_WALL_TIME,
              withCodeRemedy("Job21ExplicitGc")),
          new RemedyExperiment(
              "interpreted-hot-method",
              "Split the method",
              ATTEMPT_WALL_TIME,
              withCodeRemedy("Job22HugeMethod")),
          new RemedyExperiment(
              "code-cache-full",
              "Enlarge the code cache",
              ATTEMPT_WALL_TIME,
              withFlagRemedy(
                  "Job23SmallCodeCache",
                  "healthy",
                  "-XX:CompileThresholdScaling=0.05 -XX:-UseCodeCacheFlushing -XX:+SegmentedCodeCache -XX:NonNMethodCodeHeapSize=8m -XX:ReservedCodeCacheSize=10m",
                  "-XX:CompileThresholdScaling=0.05 -XX:-UseCodeCacheFlushing -XX:+SegmentedCodeCache -XX:NonNMethodCodeHeapSize=8m -XX:ReservedCodeCacheSize=240m")),
          new RemedyExperiment(
              "deoptimization-storm",
              "Raise the recompilation limits",
              ATTEMPT_WALL_TIME,
              withFlagRemedy(
                  "Job24ChangingRecords",
                  "healthy",
                  "-Xbatch -XX:PerMethodRecompilationCutoff=4",
                  "-Xbatch -XX:PerMethodRecompilationCutoff=10000"
                      + " -XX:PerBytecodeRecompilationCutoff=10000")),
          new RemedyExperiment(
              "cpu-starved",
              "Stop the other process",
              ATTEMPT_WALL_TIME,
              ClusterJobs::runOnSharedCore),
          new RemedyExperiment(
              "cpu-throttled",
              "Raise the CPU quota",
              ATTEMPT_WALL_TIME,
              ClusterJobs::runWithCpuQuota),
          new RemedyExperiment(
              "host-outlier",
              "Repair the slow host",
              ATTEMPT_WALL_TIME,
              ClusterJobs::runWithSlowHost),
          new RemedyExperiment(
              "host-imbalance",
              "Distribute the attempts evenly",
              JOB_DURATION,
              ClusterJobs::runUnevenHosts),
          new RemedyExperiment(
              "data-skew", "Split the large input", LONGEST_ATTEMPT, ClusterJobs::runSkewedInputs),
          new RemedyExperiment(
              "straggler",
              "Add a timeout and a retry",
              LONGEST_ATTEMPT,
              ClusterJobs::runWithHangingRequest),
          new RemedyExperiment(
              "failed-attempts",
              "Correct the record",
              ATTEMPT_WALL_TIME,
              ClusterJobs::runWithBadRecord),
          new RemedyExperiment(
              "tiny-tasks", "Give one JVM all files", CPU_TIME, ClusterJobs::runSmallFiles),
          new RemedyExperiment(
              "spill",
              "Enlarge the sort buffer",
              ATTEMPT_WALL_TIME,
              (sick, _) -> EngineExample.runSmallSortBuffer(sick)),
          new RemedyExperiment(
              "driver-bound",
              "Use one `select`",
              JOB_DURATION,
              (sick, _) -> EngineExample.runColumnLoop(sick)),
          new RemedyExperiment(
              "small-files",
              "Compact the files",
              ATTEMPT_WALL_TIME,
              (sick, _) -> EngineExample.runSmallFiles(sick)),
          new RemedyExperiment(
              "slow-shuffle",
              "Use fewer partitions",
              ATTEMPT_WALL_TIME,
              (sick, _) -> EngineExample.runSmallBlocks(sick)));

  private RemedyCatalog() {}
}
