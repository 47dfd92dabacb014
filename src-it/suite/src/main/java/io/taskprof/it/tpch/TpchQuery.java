package io.taskprof.it.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** One of the 22 queries, read from the resources of {@code io.trino.tpch:tpch}. */
record TpchQuery(int number) {
  /** The scale factor of {@link #readExpectedRows}. */
  static final double EXPECTED_SCALE_FACTOR = 0.01;

  TpchQuery {
    if (number < 1 || number > 22) {
      throw new IllegalArgumentException("query number " + number + " is outside [1, 22]");
    }
  }

  String getName() {
    return "q" + number;
  }

  /** Returns the statements in Spark's dialect, separated by semicolons and without comments. */
  String readSparkSql() throws IOException {
    return readResource(".sql")
        .replaceAll("(?i)\\bdecimal '([\\d.]+)'", "$1")
        // A permanent view cannot refer to the temporary views that stand for the tables.
        .replace(" VIEW ", " TEMPORARY VIEW ");
  }

  /** Returns the library's result: one row an element, with {@code |} between columns. */
  List<String> readExpectedRows() throws IOException {
    return readResource(".result").lines().filter(line -> !line.isBlank()).toList();
  }

  private String readResource(String extension) throws IOException {
    try (InputStream resource =
        ClassLoader.getSystemResourceAsStream("io/trino/tpch/queries/" + getName() + extension)) {
      return new String(resource.readAllBytes(), UTF_8).replaceAll("(?m)^--.*", "");
    }
  }
}
