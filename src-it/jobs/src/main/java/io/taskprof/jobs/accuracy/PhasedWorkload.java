package io.taskprof.jobs.accuracy;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;

/**
 * Sleeps, and then repeats each of the given {@link WorkloadMethods} for 3 s in sequence. Prints
 * the measured CPU times as {@link KnownProfileWorkload} does.
 *
 * <p>Arguments: the seconds to sleep, the method names.
 */
public final class PhasedWorkload {
  private static final long PHASE_NANOS = 3_000_000_000L;

  private PhasedWorkload() {}

  public static void main(String[] args) throws Exception {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    WorkloadMethods steps = new WorkloadMethods();
    Thread.sleep((long) (Double.parseDouble(args[0]) * 1000));
    for (String name : Arrays.asList(args).subList(1, args.length)) {
      long startNanos = threads.getCurrentThreadCpuTime();
      KnownProfileWorkload.repeatMethod(steps, name, PHASE_NANOS);
      long cpuMicros = (threads.getCurrentThreadCpuTime() - startNanos) / 1000;
      System.out.println("MEASURED " + name + " " + cpuMicros);
    }
  }
}
