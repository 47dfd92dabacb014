package io.taskprof.jobs.spark;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.apache.spark.sql.SparkSession;

/**
 * {@code small-files}: sums 80,000 rows, from 4,000 Parquet files with the argument {@code sick}
 * and otherwise from one. Both variants create both inputs in the working directory.
 */
public final class Job29SmallFiles {
  private static final int FILE_COUNT = 4_000;
  private static final int ROWS_PER_FILE = 20;

  private Job29SmallFiles() {}

  public static void main(String[] args) throws IOException {
    SparkSession spark = SparkSession.builder().getOrCreate();
    Path compacted = writeFile(spark, "compacted", FILE_COUNT * ROWS_PER_FILE);
    Path small = writeFile(spark, "small", ROWS_PER_FILE);
    for (int index = 1; index < FILE_COUNT; index++) {
      Files.copy(small, small.resolveSibling("copy-" + index + ".parquet"));
    }
    Path input = (args[0].equals("sick") ? small : compacted).getParent();
    System.out.println(spark.read().parquet(input.toString()).selectExpr("sum(amount)").first());
    spark.stop();
  }

  /** Writes one Parquet file into the new directory {@code directoryName}, and returns the file. */
  private static Path writeFile(SparkSession spark, String directoryName, int rowCount)
      throws IOException {
    Path directory = Paths.get(directoryName).toAbsolutePath();
    spark
        .range(0, rowCount, 1, 1)
        .selectExpr("id % " + ROWS_PER_FILE + " AS amount")
        .write()
        .parquet(directory.toString());
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "part-*.parquet")) {
      return files.iterator().next();
    }
  }
}
