package io.taskprof.jobs.spark.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs SQL scripts on Parquet tables. Arguments: the directory of the tables, the iteration count,
 * and the scripts' names. It reads {@code NAME.sql} and writes {@code NAME.result}, one row a line
 * with {@code |} between columns, in the working directory.
 */
public final class RunQueries {
  private RunQueries() {}

  public static void main(String[] args) throws IOException {
    SparkSession spark = SparkSession.builder().appName("TPC-H").getOrCreate();
    try (DirectoryStream<Path> tables = Files.newDirectoryStream(Paths.get(args[0]))) {
      for (Path table : tables) {
        spark
            .read()
            .parquet(table.toString())
            .createOrReplaceTempView(table.getFileName().toString());
      }
    }
    for (int iteration = 0; iteration < Integer.parseInt(args[1]); iteration++) {
      for (String name : Arrays.copyOfRange(args, 2, args.length)) {
        runScript(spark, name);
      }
    }
    spark.stop();
  }

  private static void runScript(SparkSession spark, String name) throws IOException {
    spark.sparkContext().setLocalProperty(TaskLogPlugin.QUERY_PROPERTY, name);
    String script = new String(Files.readAllBytes(Paths.get(name + ".sql")), UTF_8);
    List<String> lines = new ArrayList<>();
    for (String statement : script.split(";", -1)) {
      if (!statement.trim().isEmpty()) {
        for (Row row : spark.sql(statement).collectAsList()) {
          lines.add(row.mkString("|"));
        }
      }
    }
    Files.write(Paths.get(name + ".result"), lines);
  }
}
