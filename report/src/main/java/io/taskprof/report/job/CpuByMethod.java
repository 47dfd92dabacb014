package io.taskprof.report.job;

/** A job's CPU time by innermost frame, in two parts that sum to {@link Job#processCounters}. */
public final class CpuByMethod {
  /** The attempts' methods, and their {@link StackQueryResult#UNSAMPLED} time. */
  public final StackQueryResult inAttempts;

  /** JIT, GC, the profiler, and the methods that ran outside attempts. */
  public final StackQueryResult outsideAttempts;

  public CpuByMethod(Job job) {
    StackQueryResult.Accumulator inside = new StackQueryResult.Accumulator();
    StackQueryResult.Accumulator outside = new StackQueryResult.Accumulator();
    job.visitStacks(
        StackQuery.cpu(),
        (jvm, labels, metric, stack, amount, samples) ->
            (labels.stage.isEmpty() ? outside : inside)
                .visit(jvm, labels, metric, stack, amount, samples));
    inAttempts = inside.build().groupByInnermostFrames(1);
    outsideAttempts = outside.build().groupByInnermostFrames(1);
  }

  public long getTotalMicros() {
    return inAttempts.getTotal() + outsideAttempts.getTotal();
  }
}
