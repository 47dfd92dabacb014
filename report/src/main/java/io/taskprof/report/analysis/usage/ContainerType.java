package io.taskprof.report.analysis.usage;

import io.taskprof.report.job.JvmProfile;

/** A type of container, with the keys of the engine settings that size it. */
public enum ContainerType {
  MAP(
      "map containers",
      "mapreduce.map.memory.mb",
      "mapreduce.map.java.opts",
      "mapreduce.map.cpu.vcores",
      "mapreduce.map.resource."),
  REDUCE(
      "reduce containers",
      "mapreduce.reduce.memory.mb",
      "mapreduce.reduce.java.opts",
      "mapreduce.reduce.cpu.vcores",
      "mapreduce.reduce.resource."),
  MASTER(
      "application master",
      "yarn.app.mapreduce.am.resource.mb",
      "yarn.app.mapreduce.am.command-opts",
      "yarn.app.mapreduce.am.resource.cpu-vcores",
      "yarn.app.mapreduce.am.resource."),
  TEZ(
      "Tez containers",
      "tez.task.resource.memory.mb",
      "tez.task.launch.cmd-opts",
      "tez.task.resource.cpu.vcores",
      ""),
  HIVE(
      "Tez containers", "hive.tez.container.size", "hive.tez.java.opts", "hive.tez.cpu.vcores", ""),
  EXECUTOR(
      "executors",
      "spark.executor.memoryOverhead",
      "spark.executor.memory",
      "spark.executor.cores",
      "spark.kubernetes.executor."),
  DRIVER(
      "driver",
      "spark.driver.memoryOverhead",
      "spark.driver.memory",
      "spark.driver.cores",
      "spark.kubernetes.driver."),
  ENGINELESS("JVMs", "", "", "", "");

  final String label;
  public final String memoryKey;
  public final String heapKey;
  public final String coresKey;

  /** The prefix of the settings that override the others: YARN's resource types, or a pod's. */
  public final String overridePrefix;

  ContainerType(
      String label, String memoryKey, String heapKey, String coresKey, String overridePrefix) {
    this.label = label;
    this.memoryKey = memoryKey;
    this.heapKey = heapKey;
    this.coresKey = coresKey;
    this.overridePrefix = overridePrefix;
  }

  static ContainerType of(ContainerUsage container) {
    JvmProfile jvm = container.jvm;
    if (container.allocation.isCgroupOnly) {
      return ENGINELESS;
    }
    switch (container.engine) {
      case MAPREDUCE:
        if (jvm.isMaster()) {
          return MASTER;
        }
        return container.allocation.getNumericSetting(REDUCE.memoryKey) > 0 ? REDUCE : MAP;
      case SPARK:
        return jvm.isMaster() ? DRIVER : EXECUTOR;
      case TEZ:
        return container.allocation.getSetting(HIVE.memoryKey).isEmpty() ? TEZ : HIVE;
      default:
        return ENGINELESS;
    }
  }

  public boolean isSpark() {
    return this == EXECUTOR || this == DRIVER;
  }

  public boolean isMaster() {
    return this == MASTER || this == DRIVER;
  }

  /** Returns an option for the engine's command line. */
  public String formatOption(String key, String value) {
    String assignment = key + "=" + (value.contains(" ") ? "'" + value + "'" : value);
    return (isSpark() ? "--conf " : this == HIVE ? "--hiveconf " : "-D") + assignment;
  }
}
