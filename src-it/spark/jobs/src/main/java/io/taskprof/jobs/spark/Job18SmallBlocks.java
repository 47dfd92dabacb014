package io.taskprof.jobs.spark;

import java.util.Collections;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/**
 * {@code slow-shuffle}: two executors exchange the same records through a {@link
 * SlowDiskShuffleManager}, in 1,600 blocks with the argument {@code sick} and otherwise in 16.
 */
public final class Job18SmallBlocks {
  private static final int RECORDS = 16_000;

  private Job18SmallBlocks() {}

  public static void main(String[] args) {
    int partitions = args[0].equals("sick") ? 40 : 4;
    SparkConf conf =
        new SparkConf()
            .set("spark.shuffle.manager", SlowDiskShuffleManager.class.getName())
            .set("spark.shuffle.readHostLocalDisk", "false")
            .set("spark.cores.max", "2")
            .set("spark.scheduler.minRegisteredResourcesRatio", "1")
            .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "5m");
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      spark
          .parallelize(Collections.nCopies(partitions, RECORDS / partitions), partitions)
          .flatMapToPair(
              count -> IntStream.range(0, count).mapToObj(key -> new Tuple2<>(key, 1)).iterator())
          .groupByKey(partitions)
          .count();
    }
  }
}
