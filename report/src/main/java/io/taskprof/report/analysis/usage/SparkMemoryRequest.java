package io.taskprof.report.analysis.usage;

import io.taskprof.profile.ClusterManager;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.format.Phrases;
import io.taskprof.report.job.Deployment;
import java.util.Locale;
import java.util.Map;

/** The memory that Spark requests from its cluster manager for a driver or an executor. */
public final class SparkMemoryRequest {
  public static final long DEFAULT_MIN_OVERHEAD_MB = 384;
  public static final double DEFAULT_OVERHEAD_FACTOR = 0.1;
  private static final long MB = 1 << 20;

  /** Whether the request has an overhead. A standalone master accounts only for the heap. */
  public final boolean hasOverhead;

  public final long heapMb;
  public final long overheadMb;

  /** The off-heap and PySpark memory that this version adds on this cluster manager. */
  public final long addedMb;

  /** The off-heap memory that Spark may allocate, whether or not {@link #addedMb} includes it. */
  public final long offHeapMb;

  /** The memory that Python workers may allocate; 0 if they have no limit. */
  public final long pythonMb;

  private final Map<String, String> properties;

  /**
   * @param properties the JVM's, keyed by {@link PropertyKeys}
   */
  public SparkMemoryRequest(
      Deployment deployment, boolean isExecutor, Map<String, String> properties) {
    this.properties = properties;
    String prefix = isExecutor ? "spark.executor." : "spark.driver.";
    boolean isOnKubernetes = deployment.clusterManager == ClusterManager.KUBERNETES;
    hasOverhead = isOnKubernetes || deployment.clusterManager == ClusterManager.YARN;
    heapMb = getSizeMb(prefix + "memory", MB, 1024);

    double factor =
        isOnKubernetes
            ? getNumber("spark.kubernetes.memoryOverheadFactor", DEFAULT_OVERHEAD_FACTOR)
            : DEFAULT_OVERHEAD_FACTOR;
    if (deployment.isAtLeast(3, 3)) {
      factor = getNumber(prefix + "memoryOverheadFactor", factor);
    }
    long minOverheadMb =
        deployment.isAtLeast(4, 0)
            ? getSizeMb(prefix + "minMemoryOverhead", MB, DEFAULT_MIN_OVERHEAD_MB)
            : DEFAULT_MIN_OVERHEAD_MB;
    long defaultOverheadMb = Math.max((long) (factor * heapMb), minOverheadMb);
    overheadMb = hasOverhead ? getSizeMb(prefix + "memoryOverhead", MB, defaultOverheadMb) : 0;

    offHeapMb =
        isExecutor && Boolean.parseBoolean(getSetting("spark.memory.offHeap.enabled"))
            ? getSizeMb("spark.memory.offHeap.size", 1, 0)
            : 0;
    pythonMb =
        isExecutor && Boolean.parseBoolean(properties.get(PropertyKeys.PYTHON_APPLICATION))
            ? getSizeMb("spark.executor.pyspark.memory", MB, 0)
            : 0;
    boolean addsOffHeap = deployment.isAtLeast(3, isOnKubernetes ? 1 : 0);
    addedMb = hasOverhead ? pythonMb + (addsOffHeap ? offHeapMb : 0) : 0;
  }

  public long getTotalMb() {
    return heapMb + overheadMb + addedMb;
  }

  private String getSetting(String name) {
    return properties.getOrDefault(PropertyKeys.SETTING_PREFIX + name, "");
  }

  private double getNumber(String name, double defaultValue) {
    double value = Phrases.parseDouble(getSetting(name));
    return Double.isNaN(value) ? defaultValue : value;
  }

  /** Parses a size such as {@code 2g} or {@code 512mb}, and rounds it down as Spark does. */
  private long getSizeMb(String name, long bytesWithoutUnit, long defaultMb) {
    String size = getSetting(name).toLowerCase(Locale.ROOT);
    int unitIndex = 0;
    while (unitIndex < size.length() && Character.isDigit(size.charAt(unitIndex))) {
      unitIndex++;
    }
    if (unitIndex == 0) {
      return defaultMb;
    }
    double unitBytes =
        unitIndex == size.length()
            ? bytesWithoutUnit
            : Math.pow(1024, "bkmgtp".indexOf(size.charAt(unitIndex)));
    return (long) (Phrases.parseDouble(size.substring(0, unitIndex)) * unitBytes / MB);
  }
}
