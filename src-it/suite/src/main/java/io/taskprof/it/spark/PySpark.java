package io.taskprof.it.spark;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The Spark distribution in the Python environment that {@code PYSPARK_PREFIX} names. */
public final class PySpark {
  public static final Path SCRIPTS = SparkRelease.MODULES.resolve("jobs/src/main/python");

  private PySpark() {}

  /** Prepares to run in the empty {@code directory}, with the Spark home {@code spark-home}. */
  public static SparkSubmitCommand createSubmitCommand(Path directory) throws IOException {
    Path python =
        TestAssumptions.requirePresent(
                Optional.ofNullable(System.getenv("PYSPARK_PREFIX")).map(Path::of),
                "PySpark (set PYSPARK_PREFIX to a Python environment that has it)")
            .resolve("bin/python");
    String installed =
        Command.of(python, "-c", "import pyspark; print(pyspark.__path__[0])").readStdout();
    // A standalone worker writes beneath its Spark home.
    Path home = Files.createDirectory(directory.resolve("spark-home"));
    for (String part : List.of("jars", "python")) {
      Files.createSymbolicLink(home.resolve(part), Path.of(installed.strip(), part));
    }
    return new SparkSubmitCommand(home, 21, directory)
        .env("SPARK_SCALA_VERSION", "2.13")
        .env("PYSPARK_PYTHON", python);
  }
}
