package io.taskprof.it.tpch;

import io.taskprof.it.launch.Project;
import io.taskprof.it.spark.SparkRelease;
import io.taskprof.it.spark.SparkSubmitCommand;
import io.trino.tpch.TpchEntity;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;

/** The Parquet tables, cached by scale factor under {@code target/tpch}. */
final class TpchData {
  static final Path DIRECTORY = Project.ROOT.resolve("target/tpch");

  private TpchData() {}

  /** Returns the tables' directory. If it is absent, generates it on Spark 4 without a profiler. */
  static Path getOrGenerate(double scaleFactor) throws IOException {
    Path tables =
        DIRECTORY.resolve(
            "sf" + BigDecimal.valueOf(scaleFactor).stripTrailingZeros().toPlainString());
    if (!Files.exists(tables)) {
      System.err.println("Generating " + tables);
      Path workDirectory =
          Files.createTempDirectory(Files.createDirectories(DIRECTORY), "generate");
      Path output = workDirectory.resolve("tables");
      SparkSubmitCommand submit =
          new SparkSubmitCommand(SparkRelease.V4, workDirectory)
              .local(Runtime.getRuntime().availableProcessors())
              .with("--jars", TpchEntity.class.getProtectionDomain().getCodeSource().getLocation())
              // The generator's text pool alone takes 300 MB.
              .conf("spark.driver.memory=3g");
      if (scaleFactor >= 1) {
        submit.withoutJvmFlags();
      }
      submit
          .createJob("tpch.GenerateTables", scaleFactor, output)
          .run(TpchRun.TIMEOUT)
          .requireSuccess();
      // The rename keeps an interrupted generation out of the cache.
      Files.move(output, tables);
    }
    return tables;
  }
}
