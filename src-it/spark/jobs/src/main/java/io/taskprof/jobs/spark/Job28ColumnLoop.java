package io.taskprof.jobs.spark;

import static org.apache.spark.sql.functions.col;

import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * {@code driver-bound}: adds 200 columns to a small table, with one {@code withColumn} each if the
 * argument is {@code sick}, and otherwise with one {@code select}.
 */
public final class Job28ColumnLoop {
  private static final int COLUMN_COUNT = 200;

  private Job28ColumnLoop() {}

  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    Dataset<Row> ids = spark.range(0, 1_000, 1, 2).toDF();
    Dataset<Row> table = args[0].equals("sick") ? addEachColumn(ids) : selectAllColumns(ids);
    table.write().format("noop").mode("overwrite").save();
    spark.stop();
  }

  private static Dataset<Row> addEachColumn(Dataset<Row> ids) {
    Dataset<Row> table = ids;
    for (int index = 1; index <= COLUMN_COUNT; index++) {
      table = table.withColumn("c" + index, col("id").plus(index));
    }
    return table;
  }

  private static Dataset<Row> selectAllColumns(Dataset<Row> ids) {
    Column[] columns = new Column[1 + COLUMN_COUNT];
    columns[0] = col("id");
    for (int index = 1; index <= COLUMN_COUNT; index++) {
      columns[index] = col("id").plus(index).as("c" + index);
    }
    return ids.select(columns);
  }
}
