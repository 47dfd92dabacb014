package io.taskprof.profile;

/** The keys of {@link Profile#properties}. Any of them may be absent. */
public final class PropertyKeys {
  public static final String HOST = "host";
  public static final String PID = "pid";
  public static final String CONTAINER = "container";
  public static final String MAIN_CLASS = "mainClass";

  /** {@code mapreduce}, {@code spark} or {@code tez}; absent for any other JVM. */
  public static final String ENGINE = "engine";

  /** The leading numbers of the engine's version, such as {@code 3.5.9}. */
  public static final String ENGINE_VERSION = "engine.version";

  /** The key of a {@link ClusterManager}. */
  public static final String CLUSTER_MANAGER = "clusterManager";

  /** {@code true} if Spark sizes the application's containers as those of a Python application. */
  public static final String PYTHON_APPLICATION = "application.python";

  /** {@code task} for a JVM that runs attempts, {@code master} for an AM or a driver. */
  public static final String ROLE = "role";

  /** The id of a Spark executor. */
  public static final String EXECUTOR_ID = "executor.id";

  public static final String APPLICATION_ID = "application.id";
  public static final String APPLICATION_NAME = "application.name";
  public static final String USER = "application.user";
  public static final String QUEUE = "application.queue";

  /** The number of hosts that ran the application's tasks, profiled or not. Set by the master. */
  public static final String APPLICATION_HOSTS = "application.hosts";

  /** The cores allocated to this JVM's container. May be fractional. */
  public static final String RESERVED_CORES = "reserved.cores";

  public static final String RESERVED_MEMORY_MB = "reserved.memoryMb";

  /**
   * {@code capacity}, {@code fair} or {@code fifo}. Like all of YARN's limits, absent if unknown.
   */
  public static final String SCHEDULER = "scheduler.name";

  public static final String SCHEDULER_MINIMUM_MB = "setting.yarn.scheduler.minimum-allocation-mb";

  /** The effective increment, which is the minimum in all schedulers but the Fair Scheduler. */
  public static final String SCHEDULER_INCREMENT_MB =
      "setting.yarn.scheduler.increment-allocation-mb";

  /** The largest container. An application master's value overrides those of its tasks. */
  public static final String SCHEDULER_MAXIMUM_MB = "setting.yarn.scheduler.maximum-allocation-mb";

  public static final String SCHEDULER_MAXIMUM_CORES =
      "setting.yarn.scheduler.maximum-allocation-vcores";

  /** {@code true} if the scheduler allocates cores, {@code false} if it allocates only memory. */
  public static final String SCHEDULER_COUNTS_CORES = "scheduler.countsCores";

  public static final String JAVA_VERSION = "jvm.version";

  /** The result of {@link Runtime#maxMemory}, which may exclude a survivor space. */
  public static final String MAX_HEAP_BYTES = "jvm.maxHeapBytes";

  /** The JVM flag {@code MaxHeapSize}, which {@code -Xmx} sets. */
  public static final String XMX_BYTES = "jvm.xmxBytes";

  /** The value of {@code -Xms}; absent if the JVM chose the initial heap size. */
  public static final String XMS_BYTES = "jvm.xmsBytes";

  /** The JVM flag {@code ParallelGCThreads}. */
  public static final String GC_THREADS = "jvm.gcThreads";

  /** The JVM flag {@code MaxDirectMemorySize}. If it is 0, the limit is {@link #MAX_HEAP_BYTES}. */
  public static final String MAX_DIRECT_BYTES = "jvm.maxDirectBytes";

  /** {@code -XX:MaxMetaspaceSize}; absent if there is no limit. */
  public static final String MAX_METASPACE_BYTES = "jvm.maxMetaspaceBytes";

  /** {@code true} if an {@code OutOfMemoryError} ends the JVM without running shutdown hooks. */
  public static final String EXITS_ON_OUT_OF_MEMORY = "jvm.exitsOnOutOfMemory";

  /** The {@link MemoryFailureKind#key} of the latest failure; absent if none was observed. */
  public static final String MEMORY_FAILURE = "memoryFailure";

  /** The result of {@link Runtime#availableProcessors}. */
  public static final String JVM_CORES = "jvm.cores";

  /** The names of the garbage collectors, separated by commas. */
  public static final String COLLECTORS = "jvm.collectors";

  /** {@code true} if the JVM has no JIT compiler, as with {@code -Xint}; else absent. */
  public static final String INTERPRETER_ONLY = "jvm.interpreterOnly";

  /** The reserved size of the code cache. Absent unless the cache has been full. */
  public static final String FULL_CODE_CACHE_BYTES = "jvm.fullCodeCacheBytes";

  /**
   * The JFR events about GC causes and compilation that were enabled, separated by commas: {@code
   * jdk.GarbageCollection}, {@code jdk.SystemGC}, {@code jdk.CodeCacheStatistics} and {@code
   * jdk.Deoptimization}.
   */
  public static final String JVM_EVENTS = "jvm.events";

  /** {@code jfr}, {@code jfr-cpu-time} or {@code thread-dumps}; absent if nothing was sampled. */
  public static final String SAMPLER = "sampler";

  /** The number of errors that the agent caught and logged; absent if 0. */
  public static final String ERRORS = "errors";

  /**
   * {@code exit} or {@code signal}; absent if the JVM was still running, got SIGKILL, or halted.
   */
  public static final String END = "end";

  /**
   * Followed by an engine's own name for a sizing setting, such as {@code spark.executor.cores}.
   */
  public static final String SETTING_PREFIX = "setting.";

  /** Followed by the name of one of the host's settings, such as {@code clocksource}. */
  public static final String HOST_PREFIX = "host.";

  /** Followed by the name of an option that affects {@code profile.out}. */
  public static final String OPTION_PREFIX = "option.";

  private PropertyKeys() {}
}
