package io.taskprof.jobs.spark;

import java.util.HashMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.network.buffer.ManagedBuffer;
import org.apache.spark.shuffle.IndexShuffleBlockResolver;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.storage.BlockId;
import scala.Option;

/** Spark 3.5's shuffle with a simulated disk seek of {@link #SEEK_NANOS} per fetched block. */
public final class SlowDiskShuffleManager extends SortShuffleManager {
  private static final long SEEK_NANOS = 10_000_000;

  private final IndexShuffleBlockResolver blockResolver;

  public SlowDiskShuffleManager(SparkConf conf) {
    super(conf);
    blockResolver =
        new IndexShuffleBlockResolver(conf, null, new HashMap<>()) {
          @Override
          public ManagedBuffer getBlockData(BlockId block, Option<String[]> directories) {
            if (TaskContext.get() == null) {
              LockSupport.parkNanos(SEEK_NANOS);
            }
            return super.getBlockData(block, directories);
          }
        };
  }

  @Override
  public IndexShuffleBlockResolver shuffleBlockResolver() {
    return blockResolver;
  }
}
