package io.taskprof.it.spark;

import io.taskprof.it.launch.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The releases under test. */
public enum SparkRelease {
  /** Has no plugin API, and is tested without YARN. */
  V2_4("2.4", "2.11", 8),
  V3_5("3.5", "2.12", 17),
  V4("4", "2.13", 25);

  static final Path MODULES = Project.ROOT.resolve("src-it/spark");

  public static final Path JOBS_JAR = MODULES.resolve("jobs/target/spark-jobs.jar");

  private final String module;
  final String scalaVersion;

  /** The newest JDK that the release supports. */
  public final int javaVersion;

  SparkRelease(String module, String scalaVersion, int javaVersion) {
    this.module = module;
    this.scalaVersion = scalaVersion;
    this.javaVersion = javaVersion;
  }

  /** Returns a class path that also has the modules for YARN and Kubernetes. */
  public String readFullClassPath() throws IOException {
    return Files.readString(MODULES.resolve(module + "/target/classpath-all"));
  }

  /** Creates a {@code SPARK_HOME} at {@code home}, with symbolic links to this release's jars. */
  void install(Path home) throws IOException {
    Path jars = Files.createDirectories(home.resolve("jars"));
    String classPath = Files.readString(MODULES.resolve(module + "/target/classpath"));
    for (Path jar : Stream.of(classPath.split(File.pathSeparator)).map(Path::of).toList()) {
      Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
    }
  }
}
