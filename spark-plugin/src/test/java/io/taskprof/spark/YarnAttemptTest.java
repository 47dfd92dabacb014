package io.taskprof.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.SparkConf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YarnAttemptTest {
  @ParameterizedTest
  @CsvSource({
    "yarn, cluster, container_1700000000000_0002_01_000002, ''",
    "yarn, cluster, container_1700000000000_0001_02_000001, 2:",
    "yarn, cluster, container_e17_1700000000000_0001_10_000003, 10:",
    "yarn, client, container_1700000000000_0001_02_000002, ''",
    "local, client, container_1700000000000_0001_02_000002, ''",
    "yarn, cluster, , ''",
  })
  void prefixesIdsOfEachNewDriver(
      String master, String deployMode, String containerId, String expectedPrefix) {
    SparkConf conf =
        new SparkConf(false).setMaster(master).set("spark.submit.deployMode", deployMode);

    assertThat(YarnAttempt.getIdPrefix(conf, containerId)).isEqualTo(expectedPrefix);
  }
}
