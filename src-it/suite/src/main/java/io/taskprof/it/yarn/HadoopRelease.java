package io.taskprof.it.yarn;

import io.taskprof.it.launch.Project;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The releases under test. */
public enum HadoopRelease {
  /** The oldest supported release. It has no log format but TFile. */
  V2_7("hadoop-2.7", "TFile", 8),
  V2_10("hadoop-2.10", "TFile", 8),
  V3_0("hadoop-3.0", "IFile", 8),
  /** Its containers run on JDK 8 to 21. */
  V3_4("hadoop-3.4", "TFile", 17),
  /** Its containers run on JDK 17 and later. */
  V3_5("hadoop-3.5", "IFile", 25);

  static final Path MODULES = Project.ROOT.resolve("src-it/hadoop");

  /** The example jobs, and the cluster's main class. */
  public static final Path PROGRAMS_JAR = MODULES.resolve("programs/target/programs.jar");

  final String module;

  /** The format of its aggregated logs. The releases together cover both formats. */
  final String logFormat;

  /** The JDK of its daemons, its clients and, by default, its containers. */
  final int javaVersion;

  HadoopRelease(String module, String logFormat, int javaVersion) {
    this.module = module;
    this.logFormat = logFormat;
    this.javaVersion = javaVersion;
  }

  /** Returns the class path of {@code module} in {@code src-it/hadoop/releases}. */
  public static List<Path> readJars(String module) {
    try {
      String jars = Files.readString(MODULES.resolve("releases/" + module + "/target/classpath"));
      return Stream.of(jars.split(File.pathSeparator)).map(Path::of).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
