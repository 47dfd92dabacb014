package io.taskprof.profile;

import static io.taskprof.profile.EngineType.MAPREDUCE;
import static io.taskprof.profile.EngineType.SPARK;
import static io.taskprof.profile.EngineType.TEZ;

/**
 * The engine settings whose value in force decides a remedy. The adapters record those that are
 * set, under {@link PropertyKeys#SETTING_PREFIX}. Versions are {@code 100 * major + minor}.
 */
public enum EngineSetting {
  MAPREDUCE_SORT_MB(MAPREDUCE, "mapreduce.task.io.sort.mb", "100"),
  MAPREDUCE_NEW_API(MAPREDUCE, "mapred.mapper.new-api", "false"),
  MAPREDUCE_INPUT_FORMAT(
      MAPREDUCE,
      "mapreduce.job.inputformat.class",
      "org.apache.hadoop.mapreduce.lib.input.TextInputFormat"),
  MAPREDUCE_MAX_SPLIT_BYTES(
      MAPREDUCE, "mapreduce.input.fileinputformat.split.maxsize", "9223372036854775807"),
  MAPREDUCE_COMPRESS_MAP_OUTPUT(MAPREDUCE, "mapreduce.map.output.compress", "false"),
  MAPREDUCE_PARALLEL_COPIES(MAPREDUCE, "mapreduce.reduce.shuffle.parallelcopies", "5"),
  MAPREDUCE_MAP_SPECULATION(MAPREDUCE, "mapreduce.map.speculative", "true"),
  MAPREDUCE_REDUCE_SPECULATION(MAPREDUCE, "mapreduce.reduce.speculative", "true"),

  /** Spark 2.4 has a setting of this name, which only coalesces partitions. */
  SPARK_ADAPTIVE(SPARK, "spark.sql.adaptive.enabled", "true", 300) {
    @Override
    public String getDefaultValue(int version) {
      return Boolean.toString(version >= 302);
    }
  },
  SPARK_SKEW_JOIN(SPARK, "spark.sql.adaptive.skewJoin.enabled", "true", 300),
  SPARK_SERIALIZER(SPARK, "spark.serializer", "org.apache.spark.serializer.JavaSerializer"),
  SPARK_ZSTD_LEVEL(SPARK, "spark.io.compression.zstd.level", "1"),
  SPARK_PARQUET_CODEC(SPARK, "spark.sql.parquet.compression.codec", "snappy"),
  SPARK_ORC_CODEC(SPARK, "spark.sql.orc.compression.codec", "snappy") {
    @Override
    public String getDefaultValue(int version) {
      return version >= 400 ? "zstd" : "snappy";
    }
  },
  SPARK_LOCALITY_WAIT(SPARK, "spark.locality.wait", "3s"),
  SPARK_HUGE_METHOD_LIMIT(SPARK, "spark.sql.codegen.hugeMethodLimit", "65535"),
  SPARK_SPECULATION(SPARK, "spark.speculation", "false"),
  SPARK_MAX_SIZE_IN_FLIGHT(SPARK, "spark.reducer.maxSizeInFlight", "48m"),
  SPARK_DYNAMIC_ALLOCATION(SPARK, "spark.dynamicAllocation.enabled", "false"),
  SPARK_EXECUTOR_IDLE_TIMEOUT(SPARK, "spark.dynamicAllocation.executorIdleTimeout", "60s"),
  SPARK_SHUFFLE_TRACKING(SPARK, "spark.dynamicAllocation.shuffleTracking.enabled", "true", 300) {
    @Override
    public String getDefaultValue(int version) {
      return Boolean.toString(version >= 304);
    }
  },

  TEZ_SORT_MB(TEZ, "tez.runtime.io.sort.mb", "100"),
  TEZ_COMPRESS(TEZ, "tez.runtime.compress", "false"),
  TEZ_PARALLEL_COPIES(TEZ, "tez.runtime.shuffle.parallel.copies", "20"),
  TEZ_NON_LOCAL_FALLBACK(TEZ, "tez.am.container.reuse.non-local-fallback.enabled", "false"),
  TEZ_LOCALITY_DELAY(TEZ, "tez.am.container.reuse.locality.delay-allocation-millis", "250"),
  TEZ_SPECULATION(TEZ, "tez.am.speculation.enabled", "false"),
  TEZ_CONTAINER_REUSE(TEZ, "tez.am.container.reuse.enabled", "true");

  public final EngineType engine;
  public final String key;

  /** The first version that has this setting; 0 if all supported versions do. */
  public final int minVersion;

  private final String defaultValue;

  EngineSetting(EngineType engine, String key, String defaultValue) {
    this(engine, key, defaultValue, 0);
  }

  EngineSetting(EngineType engine, String key, String defaultValue, int minVersion) {
    this.engine = engine;
    this.key = key;
    this.defaultValue = defaultValue;
    this.minVersion = minVersion;
  }

  public String getDefaultValue(int version) {
    return defaultValue;
  }
}
