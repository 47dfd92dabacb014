package io.taskprof.jobs.spark;

import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/**
 * A Spark SQL job for benchmarks: revenue by region, with a join and a UDF that recompiles its
 * regular expression for every row. The argument is the number of orders.
 */
public final class Orders {
  private Orders() {}

  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().appName("orders by region").getOrCreate();
    spark.udf().register("region", (UDF1<String, String>) Orders::region, DataTypes.StringType);
    spark
        .range(0, Long.parseLong(args[0]), 1, 8)
        .selectExpr(
            "id % 50000 AS customer",
            "id % 997 AS cents", "concat('shop-', id % 7, '/order-', id) AS reference")
        .createOrReplaceTempView("orders");
    spark
        .range(0, 50_000, 1, 2)
        .selectExpr("id AS customer", "id % 5 AS discount")
        .createOrReplaceTempView("customers");
    String query =
        "SELECT /*+ MERGE(c) */ region, sum(cents * (100 - discount)) DIV 10000 AS revenue"
            + " FROM (SELECT region(reference) AS region, customer, cents FROM orders) o"
            + " JOIN customers c USING (customer) GROUP BY region ORDER BY region";
    for (Row row : spark.sql(query).collectAsList()) {
      System.out.println(row.mkString(" "));
    }
    spark.stop();
  }

  private static String region(String reference) {
    return reference.replaceAll("shop-(\\d+)/.*", "region-$1");
  }
}
