package io.taskprof.it.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The paths of the build's outputs. The working directory must be inside the source tree. */
public final class Project {
  public static final Path ROOT = findRoot();
  public static final Path JAR = ROOT.resolve("dist/target/taskprof.jar");
  public static final Path JOBS_JAR = ROOT.resolve("src-it/jobs/target/jobs.jar");

  private Project() {}

  /** Creates an empty directory under {@code target/name}, which remains until a clean build. */
  public static Path createOutputDirectory(String name) throws IOException {
    return Files.createTempDirectory(
        Files.createDirectories(ROOT.resolve("target").resolve(name)), "run");
  }

  private static Path findRoot() {
    for (Path dir = Path.of("").toAbsolutePath(); dir != null; dir = dir.getParent()) {
      if (Files.exists(dir.resolve("src-it/pom.xml"))) {
        return dir;
      }
    }
    throw new IllegalStateException(
        "no src-it/pom.xml in or above the working directory " + Path.of("").toAbsolutePath());
  }
}
