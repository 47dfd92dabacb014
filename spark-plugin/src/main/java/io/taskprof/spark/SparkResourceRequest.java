package io.taskprof.spark;

import io.taskprof.agent.spi.ResourceProperties;
import io.taskprof.profile.ClusterManager;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.analysis.usage.ResourceAllocation;
import io.taskprof.report.analysis.usage.SparkMemoryRequest;
import io.taskprof.report.job.Deployment;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.SparkConf;

/**
 * Computes what Spark requests from its cluster manager for one JVM. YARN may round the memory up.
 */
final class SparkResourceRequest {
  private static final String[] SIZING_SETTINGS = {
    "spark.driver.cores",
    "spark.driver.memory",
    "spark.driver.memoryOverhead",
    "spark.driver.memoryOverheadFactor",
    "spark.driver.minMemoryOverhead",
    "spark.executor.cores",
    "spark.executor.instances",
    "spark.executor.memory",
    "spark.executor.memoryOverhead",
    "spark.executor.memoryOverheadFactor",
    "spark.executor.minMemoryOverhead",
    "spark.executor.pyspark.memory",
    "spark.kubernetes.driver.limit.cores",
    "spark.kubernetes.driver.request.cores",
    "spark.kubernetes.executor.limit.cores",
    "spark.kubernetes.executor.request.cores",
    "spark.kubernetes.memoryOverheadFactor",
    "spark.memory.offHeap.enabled",
    "spark.memory.offHeap.size",
    "spark.sql.shuffle.partitions",
    "spark.task.cpus",
  };

  final Deployment deployment;

  /** The allow-listed values that determine the request, keyed by {@link PropertyKeys}. */
  final Map<String, String> properties = new TreeMap<>();

  private final SparkConf conf;

  SparkResourceRequest(SparkConf conf, String version) {
    this.conf = conf;
    deployment = new Deployment(EngineType.SPARK, version, getClusterManager(conf));
    properties.put(PropertyKeys.PYTHON_APPLICATION, Boolean.toString(isPython(conf)));
    for (String name : SIZING_SETTINGS) {
      String value = conf.get(name, "").trim();
      if (ResourceProperties.isScalar(value)) {
        properties.put(PropertyKeys.SETTING_PREFIX + name, value);
      }
    }
  }

  long computeMemoryMb(boolean isExecutor) {
    return new SparkMemoryRequest(deployment, isExecutor, properties).getTotalMb();
  }

  /** Returns a decimal number. */
  String getDriverCores() {
    String cores = conf.get("spark.driver.cores", "1");
    return deployment.isAtLeast(3, 0) ? getRequestedCores("driver", cores) : cores;
  }

  /**
   * Returns a decimal number.
   *
   * @param cores the core count that Spark gave the executor for scheduling tasks
   */
  String getExecutorCores(String cores, boolean hasDefaultProfile) {
    return hasDefaultProfile ? getRequestedCores("executor", cores) : cores;
  }

  private String getRequestedCores(String role, String cores) {
    String quantity =
        properties.get(PropertyKeys.SETTING_PREFIX + "spark.kubernetes." + role + ".request.cores");
    return deployment.clusterManager == ClusterManager.KUBERNETES && quantity != null
        ? Double.toString(ResourceAllocation.parseCpuQuantity(quantity))
        : cores;
  }

  static ClusterManager getClusterManager(SparkConf conf) {
    String master = conf.get("spark.master", "");
    if (master.equals("yarn")) {
      return ClusterManager.YARN;
    } else if (master.startsWith("k8s")) {
      return ClusterManager.KUBERNETES;
    } else if (master.startsWith("spark:") || master.startsWith("local-cluster")) {
      return ClusterManager.STANDALONE;
    } else if (master.startsWith("mesos:")) {
      return ClusterManager.MESOS;
    }
    return master.startsWith("local") ? ClusterManager.LOCAL : ClusterManager.UNKNOWN;
  }

  /** Each cluster manager reads its own setting, which {@code spark-submit} sets. */
  private static boolean isPython(SparkConf conf) {
    return isYarn(conf)
        ? conf.getBoolean("spark.yarn.isPython", false)
        : conf.get("spark.kubernetes.resource.type", "").equals("python");
  }

  static boolean isYarn(SparkConf conf) {
    return conf.get("spark.master", "").equals("yarn");
  }

  static boolean isKubernetes(SparkConf conf) {
    return conf.get("spark.master", "").startsWith("k8s");
  }
}
