package io.taskprof.jobs.spark;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/**
 * The job of docs/tutorial.md. It sums the prices of {@code args[0]} orders. It is slow on purpose:
 * every task reads the price list without a buffer.
 */
public final class PriceOrders {
  private static final int PRODUCT_COUNT = 2_000_000;
  private static final int PARTITION_COUNT = Integer.getInteger("partitions", 24);

  private PriceOrders() {}

  public static void main(String[] args) throws IOException {
    SparkSession spark = SparkSession.builder().appName("price orders").getOrCreate();
    File priceList = writePriceList();
    String fileName = priceList.getName();
    JavaSparkContext.fromSparkContext(spark.sparkContext()).addFile(priceList.getPath());
    long totalCents =
        spark
            .range(0, Long.parseLong(args[0]), 1, PARTITION_COUNT)
            .javaRDD()
            .mapPartitions(orderIds -> sumPrices(orderIds, fileName))
            .reduce(Long::sum);
    System.out.println("total: " + totalCents + " cents");
    spark.stop();
  }

  private static Iterator<Long> sumPrices(Iterator<Long> orderIds, String fileName)
      throws IOException {
    int[] prices = readPrices(SparkFiles.get(fileName));
    long cents = 0;
    while (orderIds.hasNext()) {
      cents += prices[(int) (orderIds.next() % PRODUCT_COUNT)];
    }
    return Collections.singleton(cents).iterator();
  }

  private static int[] readPrices(String path) throws IOException {
    int[] prices = new int[PRODUCT_COUNT];
    try (DataInputStream in = new DataInputStream(new FileInputStream(path))) {
      for (int product = 0; product < PRODUCT_COUNT; product++) {
        prices[product] = in.readInt();
      }
    }
    return prices;
  }

  private static File writePriceList() throws IOException {
    File file = File.createTempFile("prices", ".bin");
    file.deleteOnExit();
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file)))) {
      for (int product = 0; product < PRODUCT_COUNT; product++) {
        out.writeInt(100 + product % 900);
      }
    }
    return file;
  }
}
