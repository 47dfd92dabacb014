package io.taskprof.jobs.spark;

import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/**
 * The demo's Spark SQL job: discounts by shop. Its UDF catches an exception for every order without
 * a coupon, which is 9 of 10. The argument is the number of orders.
 */
public final class Discounts {
  private Discounts() {}

  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().appName("discounts by shop").getOrCreate();
    spark
        .udf()
        .register(
            "percent", (UDF1<String, Integer>) Discounts::parsePercent, DataTypes.IntegerType);
    spark
        .range(0, Long.parseLong(args[0]), 1, 8)
        .selectExpr(
            "id % 7 AS shop", "id % 997 AS cents", "if(id % 10 = 0, '15', 'none') AS coupon")
        .createOrReplaceTempView("orders");
    String query = "SELECT shop, sum(cents * percent(coupon)) DIV 10000 FROM orders GROUP BY shop";
    for (Row row : spark.sql(query).collectAsList()) {
      System.out.println(row.mkString(" "));
    }
    spark.stop();
  }

  private static int parsePercent(String coupon) {
    try {
      return Integer.parseInt(coupon);
    } catch (NumberFormatException noCoupon) {
      return 0;
    }
  }
}
