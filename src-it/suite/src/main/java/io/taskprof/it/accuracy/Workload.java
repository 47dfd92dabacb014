package io.taskprof.it.accuracy;

import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import io.taskprof.jobs.accuracy.KnownProfileWorkload;
import io.taskprof.jobs.accuracy.PhasedWorkload;
import java.util.List;
import java.util.Map;

/** The known-answer workloads: which methods run, on how many threads. */
public enum Workload {
  PLANTED(1, 16, Methods.MIXED),
  CROWDED(8, 16, Methods.MIXED),
  IDLE50(1, 50, Methods.MIXED),
  /** Under a quota of half a core, which needs root and cgroup v1. */
  QUOTA(1, 16, Methods.MIXED),
  SOCKETS(1, 16, "exchangeDatagrams waitForSocket parseText compress"),
  /** Two kinds of short system call, of which JFR misses one far more often. */
  POLLING(1, 16, "exchangeDatagrams pollSelector waitForSocket parseText"),
  PIPES(2, 16, "waitForPipe writeBlocks sortNumbers compress"),
  /** Only Java code. */
  JAVA(1, 16, "parseText sortNumbers matchPatterns countKeys"),
  /** Never used while the estimator was tuned. */
  HOLDOUT(3, 8, "matchPatterns countKeys statFiles decompress sleepBriefly waitForPipe"),
  /** JVM stubs and runtime calls, which JFR cannot sample, and Java code, which it can. */
  STUBS(1, 16, Methods.STUBS + " countKeys"),
  /** Stubs in loops without safepoint polls, which neither JFR nor thread dumps can sample. */
  STUB_LOOPS(1, 16, "checksumInCountedLoop copyInCountedLoop computePowersInCountedLoop countKeys"),
  /** One method after the other for 3 s each, after the first minute. */
  PHASES_1M(1, 0, Methods.PHASES),
  /** The same after the tenth minute. */
  PHASES_10M(1, 0, Methods.PHASES);

  private static final class Methods {
    static final String MIXED = "parseText readSingleBytes compress waitForSocket touchPages";
    static final String STUBS =
        "computeDigests computeChecksums copyArrays computePowers throwExceptions readClock";
    static final String PHASES =
        "parseText computeDigests sortNumbers compress matchPatterns throwExceptions countKeys"
            + " readSingleBytes copyArrays touchPages";
  }

  private final int busyThreadCount;
  private final int idleThreadCount;
  private final String methods;

  Workload(int busyThreadCount, int idleThreadCount, String methods) {
    this.busyThreadCount = busyThreadCount;
    this.idleThreadCount = idleThreadCount;
    this.methods = methods;
  }

  /**
   * Returns the arguments of {@code java}. The heap is pre-touched, so that its page faults do not
   * count as the methods' system time.
   */
  public List<Object> getArguments(double seconds) {
    return switch (this) {
      case PHASES_1M -> createCommand(PhasedWorkload.class, 61);
      case PHASES_10M -> createCommand(PhasedWorkload.class, 601);
      default ->
          createCommand(KnownProfileWorkload.class, seconds, busyThreadCount, idleThreadCount);
    };
  }

  /** Runs each method alone, and returns its system time as a fraction of its CPU time. */
  public Map<String, Double> measureSystemFractions(Jdk jdk, double secondsPerMethod) {
    return MethodWeights.parseOutput(
        "SYSTEM",
        jdk.java(createCommand(KnownProfileWorkload.class, secondsPerMethod, 0, idleThreadCount))
            .readStdout());
  }

  /** Returns the method names, separated by spaces. */
  public String getMethods() {
    return methods;
  }

  private List<Object> createCommand(Class<?> mainClass, Object... arguments) {
    return List.of(
        List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch"),
        "-cp",
        Project.JOBS_JAR,
        mainClass.getName(),
        List.of(arguments),
        List.of(methods.split(" ")));
  }
}
