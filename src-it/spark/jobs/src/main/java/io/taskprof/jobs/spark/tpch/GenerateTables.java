package io.taskprof.jobs.spark.tpch;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Writes each TPC-H table as a Parquet directory of its name. Arguments: the scale factor and the
 * output directory. Needs {@code io.trino.tpch:tpch} on the class path, and so JDK 21 or later.
 */
public final class GenerateTables {
  private static final int FILES_PER_SCALE_FACTOR = 4;

  private GenerateTables() {}

  public static void main(String[] args) {
    double scaleFactor = Double.parseDouble(args[0]);
    int fileCount = (int) Math.ceil(FILES_PER_SCALE_FACTOR * scaleFactor);
    List<Integer> partNumbers =
        IntStream.rangeClosed(1, fileCount).boxed().collect(Collectors.toList());
    SparkSession spark =
        SparkSession.builder()
            .appName("TPC-H data")
            .config("spark.sql.datetime.java8API.enabled", true)
            .getOrCreate();
    for (TpchTable<?> table : TpchTable.getTables()) {
      // TpchTable is not serializable, so the tasks look it up by name.
      String name = table.getTableName();
      JavaRDD<Row> rows =
          JavaSparkContext.fromSparkContext(spark.sparkContext())
              .parallelize(partNumbers, fileCount)
              .flatMap(
                  part -> generateRows(TpchTable.getTable(name), scaleFactor, part, fileCount));
      spark.createDataFrame(rows, createSchema(table)).write().parquet(args[1] + "/" + name);
    }
    spark.stop();
  }

  private static <E extends TpchEntity> Iterator<Row> generateRows(
      TpchTable<E> table, double scaleFactor, int partNumber, int partCount) {
    return StreamSupport.stream(
            table.createGenerator(scaleFactor, partNumber, partCount).spliterator(), false)
        .map(
            entity -> table.getColumns().stream().map(column -> getValue(column, entity)).toArray())
        .map(RowFactory::create)
        .iterator();
  }

  private static StructType createSchema(TpchTable<?> table) {
    StructType schema = new StructType();
    for (TpchColumn<?> column : table.getColumns()) {
      schema = schema.add(column.getColumnName(), getType(column), false);
    }
    return schema;
  }

  /** The library's doubles are the specification's decimals, which the expected results assume. */
  private static DataType getType(TpchColumn<?> column) {
    switch (column.getType().getBase()) {
      case IDENTIFIER:
        return DataTypes.LongType;
      case INTEGER:
        return DataTypes.IntegerType;
      case DATE:
        return DataTypes.DateType;
      case DOUBLE:
        return DataTypes.createDecimalType(12, 2);
      case VARCHAR:
        return DataTypes.StringType;
    }
    throw new IllegalArgumentException("unknown type of column " + column.getColumnName());
  }

  private static <E extends TpchEntity> Object getValue(TpchColumn<E> column, E entity) {
    switch (column.getType().getBase()) {
      case IDENTIFIER:
        return column.getIdentifier(entity);
      case INTEGER:
        return column.getInteger(entity);
      case DATE:
        return LocalDate.ofEpochDay(column.getDate(entity));
      case DOUBLE:
        return BigDecimal.valueOf(Math.round(100 * column.getDouble(entity)), 2);
      case VARCHAR:
        return column.getString(entity);
    }
    throw new IllegalArgumentException("unknown type of column " + column.getColumnName());
  }
}
