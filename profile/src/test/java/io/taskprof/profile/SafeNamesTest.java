package io.taskprof.profile;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SafeNamesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "main",
        "pool-12-thread-3",
        "fetcher#4",
        "C2 CompilerThre",
        "Executor task launch worker",
        "org.apache.hadoop.fs.FileSystem$Statistics$StatisticsDataReferenceCleaner",
        "Update"
      })
  void keepsThreadNameWithoutData(String name) {
    assertThat(SafeNames.toThreadLabel(name)).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          stdin writer for List(env, PASSWORD=x, cat)       | stdin writer [redacted]
          stderr reader for mysql hunter                    | stderr reader [redacted]
          jdbc:postgresql://db/sales?password=x             | jdbc [redacted]
          worker-3 SELECT pin FROM cards                    | worker-3 [redacted]
          UPDATE accounts                                   | [redacted]
          qtp12-45 - /orders?token=x                        | qtp12-45 - [redacted]
          LeaseRenewer:alice@namenode:8020                  | LeaseRenewer [redacted]
          IPC Client (123) connection to host/10.0.0.1      | IPC Client [redacted]
          upload s3a://bucket/key                           | upload s3a [redacted]
          runner mysql -phunter                             | runner mysql [redacted]
          login password hunter                             | login password [redacted]
          alice@example.com                                 | [redacted]
          worker[customer 17]                               | worker [redacted]
          auth-ghp9a8b7c6d5e4f3g2h1i                        | [redacted]
          one two three four five                           | one two three four [redacted]
          """)
  void truncatesThreadNameWhereDataBegins(String name, String expected) {
    assertThat(SafeNames.toThreadLabel(name)).isEqualTo(expected);
    assertThat(SafeNames.toThreadLabel(expected)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "word count",
        "etl.py",
        "Load sales from the shops to the warehouse",
        "ETL: daily (EU), part 2",
        "Täglicher Lauf 销售",
        "io.taskprof.jobs.sick.Job12JavaSerialization"
      })
  void keepsLabelWithoutData(String name) {
    assertThat(SafeNames.toLabel(name)).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          select name from users whe...'x'(Stage-1)         | [redacted]
          INSERT OVERWRITE TABLE t SELECT 1(Stage-1)        | [redacted]
          nightly update accounts set pin                   | nightly [redacted]
          import jdbc:mysql://user:pw@db/x                  | import jdbc [redacted]
          report --key x                                    | report [redacted]
          copy job /user/alice/input                        | copy job [redacted]
          """)
  void truncatesLabelWhereDataBegins(String name, String expected) {
    assertThat(SafeNames.toLabel(name)).isEqualTo(expected);
    assertThat(SafeNames.toLabel(expected)).isEqualTo(expected);
  }

  @Test
  void boundsLength() {
    assertThat(SafeNames.toLabel("word ".repeat(100_000))).hasSizeLessThan(100);
    assertThat(SafeNames.toThreadLabel("x".repeat(100_000))).isEqualTo(SafeNames.REDACTED);
  }
}
