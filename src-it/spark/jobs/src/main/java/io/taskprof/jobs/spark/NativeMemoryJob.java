package io.taskprof.jobs.spark;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;

/**
 * Makes one executor hold 600 MB outside its heap: in direct buffers with the argument {@code
 * direct}, and in Spark's off-heap storage with {@code off-heap}.
 */
public final class NativeMemoryJob {
  private static final int MB_COUNT = 600;
  private static final List<ByteBuffer> BUFFERS = new ArrayList<>();

  private NativeMemoryJob() {}

  public static void main(String[] arguments) {
    try (JavaSparkContext spark =
        new JavaSparkContext(SparkSession.builder().getOrCreate().sparkContext())) {
      JavaRDD<Integer> indexes =
          spark.parallelize(IntStream.range(0, MB_COUNT).boxed().collect(Collectors.toList()), 20);
      if (arguments[0].equals("direct")) {
        indexes.foreach(index -> retainBuffer());
      } else {
        indexes.map(NativeMemoryJob::createRandomBytes).persist(StorageLevel.OFF_HEAP()).count();
      }
      // Gives YARN's monitor time to see the peak.
      spark.parallelize(indexes.take(1), 1).foreach(index -> Thread.sleep(3_000));
    }
  }

  /** Spark compresses serialized blocks, so they must be incompressible. */
  private static byte[] createRandomBytes(int seed) {
    byte[] bytes = new byte[1 << 20];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  private static synchronized void retainBuffer() {
    BUFFERS.add(ByteBuffer.allocateDirect(1 << 20));
  }
}
