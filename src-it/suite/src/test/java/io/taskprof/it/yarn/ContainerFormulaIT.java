package io.taskprof.it.yarn;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Project;
import io.taskprof.it.spark.SparkRelease;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares the container sizes that taskprof computes with those of each release's own classes. */
class ContainerFormulaIT {
  private static final String FAIR = "yarn.resourcemanager.scheduler.class=FairScheduler ";
  private static final List<String> HADOOP_CASES =
      List.of(
          "mapreduce.map.cpu.vcores=2",
          "mapreduce.map.memory.mb=1408",
          "mapreduce.map.java.opts=-Xmx2g yarn.scheduler.minimum-allocation-mb=128",
          "mapreduce.map.memory.mb=100 yarn.scheduler.minimum-allocation-mb=512",
          "mapreduce.map.memory.mb=4100 yarn.scheduler.maximum-allocation-mb=4500",
          "mapreduce.map.memory.mb=1024 mapreduce.map.resource.memory-mb=3000",
          "mapreduce.map.resource.memory=3Gi mapreduce.map.resource.vcores=3",
          "mapreduce.map.resource.memory-mb=3G yarn.scheduler.minimum-allocation-mb=1",
          FAIR + "mapreduce.map.memory.mb=1100 yarn.scheduler.minimum-allocation-mb=128",
          FAIR + "mapreduce.map.memory.mb=100 yarn.scheduler.increment-allocation-mb=300",
          FAIR
              + "mapreduce.map.memory.mb=1100 yarn.resource-types.memory-mb.increment-allocation=256");

  private static final List<String> SPARK_CASES =
      List.of(
          "executor.cores=2",
          "executor.memory=10g driver.memory=7000m",
          "executor.memory=5000000k executor.memoryOverhead=1000 driver.memoryOverhead=1g",
          "executor.memory=10g executor.memoryOverheadFactor=0.37 driver.memory=9g"
              + " driver.memoryOverheadFactor=0.2",
          "executor.memory=10g kubernetes.memoryOverheadFactor=0.4",
          "executor.minMemoryOverhead=1g driver.minMemoryOverhead=600",
          "memory.offHeap.size=1g",
          "memory.offHeap.size=3000000000 memory.offHeap.enabled=true",
          "executor.pyspark.memory=1g",
          "executor.pyspark.memory=700 yarn.isPython=true kubernetes.resource.type=python");

  @ParameterizedTest
  @EnumSource
  void mapContainerMatchesHadoop(HadoopRelease release) {
    assertSameHadoopSizes(release.module, release.javaVersion, HADOOP_CASES);
  }

  @ParameterizedTest
  @CsvSource({"tez-0.8, 8", "tez, 17"})
  void taskContainerMatchesTez(String module, int javaVersion) {
    assertSameHadoopSizes(
        module,
        javaVersion,
        List.of(
            "tez.task.resource.cpu.vcores=2 mapreduce.map.memory.mb=3000",
            "tez.task.resource.memory.mb=1500"));
  }

  @ParameterizedTest
  @EnumSource
  void requestMatchesSpark(SparkRelease release) throws IOException {
    assertSameSizes(
        createProbe(release.javaVersion, release.readFullClassPath(), SparkRelease.JOBS_JAR)
            .env("SPARK_LOCAL_IP", "127.0.0.1")
            .with("io.taskprof.jobs.spark.ContainerFormulaProbe", SPARK_CASES),
        3 * SPARK_CASES.size());
  }

  private static void assertSameHadoopSizes(String module, int javaVersion, List<String> cases) {
    String classPath =
        HadoopRelease.readJars(module).stream()
            .map(Path::toString)
            .collect(joining(File.pathSeparator));
    assertSameSizes(
        createProbe(javaVersion, classPath, HadoopRelease.PROGRAMS_JAR)
            .with("io.taskprof.it.cluster.ContainerFormulaProbe", cases),
        cases.size());
  }

  /** The Tez adapter records a size only if it is consistent with the heap. */
  private static Command createProbe(int javaVersion, String engineClassPath, Path probeJar) {
    return TestAssumptions.requireJdk(javaVersion)
        .java("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx900m", "-cp")
        .with(
            Stream.of(engineClassPath, probeJar, Project.JAR)
                .map(Object::toString)
                .collect(joining(File.pathSeparator)));
  }

  /** Each line has a case, the engine's size and taskprof's size, separated by tabs. */
  private static void assertSameSizes(Command probe, int expectedCount) {
    assertThat(
            probe.readStdout().lines().map(line -> line.split("\t")).filter(row -> row.length == 3))
        .hasSize(expectedCount)
        .allSatisfy(row -> assertThat(row[2]).as(row[0]).isEqualTo(row[1]));
  }
}
