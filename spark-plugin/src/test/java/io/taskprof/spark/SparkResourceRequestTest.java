package io.taskprof.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparkResourceRequestTest {
  @ParameterizedTest
  @CsvSource({
    "4.3, yarn, executor, '', 2, 1408",
    "4.3, yarn, executor, executor.memory=10g, 2, 11264",
    "3.3, yarn, executor, executor.memory=10g executor.memoryOverheadFactor=0.5, 2, 15360",
    "3.2, yarn, executor, executor.memory=10g executor.memoryOverheadFactor=0.5, 2, 11264",
    "4.0, yarn, executor, executor.minMemoryOverhead=1g, 2, 2048",
    "3.5, yarn, executor, executor.minMemoryOverhead=1g, 2, 1408",
    "4.3, yarn, executor, executor.memory=4g executor.memoryOverhead=1000, 2, 5096",
    "4.3, yarn, executor, memory.offHeap.size=1g, 2, 1408",
    "3.0, yarn, executor, memory.offHeap.size=1g memory.offHeap.enabled=true, 2, 2432",
    "2.4, yarn, executor, memory.offHeap.size=1g memory.offHeap.enabled=true, 2, 1408",
    "3.0, k8s://api, executor, memory.offHeap.size=1g memory.offHeap.enabled=true, 2, 1408",
    "3.1, k8s://api, executor, memory.offHeap.size=1g memory.offHeap.enabled=true, 2, 2432",
    "4.3, yarn, executor, executor.pyspark.memory=1g, 2, 1408",
    "4.3, yarn, executor, executor.pyspark.memory=1g yarn.isPython=true, 2, 2432",
    "4.3, yarn, driver, executor.memory=4g memory.offHeap.size=1g memory.offHeap.enabled=true, 1, 1408",
    "4.3, spark://master, executor, executor.memory=4g executor.memoryOverhead=1g, 2, 4096",
    "4.3, k8s://api, executor, executor.memory=10g kubernetes.memoryOverheadFactor=0.4, 2, 14336",
    "4.3, k8s://api, executor, kubernetes.executor.request.cores=500m, 0.5, 1408",
    "3.0, k8s://api, driver, kubernetes.driver.request.cores=500m, 0.5, 1408",
    "2.4, k8s://api, driver, kubernetes.driver.request.cores=500m, 1, 1408",
  })
  void computesRequestOfEachVersionAndClusterManager(
      String version, String master, String role, String settings, String cores, long memoryMb) {
    SparkConf conf = new SparkConf(false).setMaster(master);
    Pattern.compile("(\\S+)=(\\S+)")
        .matcher(settings)
        .results()
        .forEach(setting -> conf.set("spark." + setting.group(1), setting.group(2)));

    SparkResourceRequest request = new SparkResourceRequest(conf, version);
    boolean isExecutor = role.equals("executor");

    assertThat(isExecutor ? request.getExecutorCores("2", true) : request.getDriverCores())
        .isEqualTo(cores);
    assertThat(request.computeMemoryMb(isExecutor)).isEqualTo(memoryMb);
  }
}
