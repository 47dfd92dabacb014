package io.taskprof.agent.output;

import io.taskprof.agent.jvm.Environment;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.AgentOptions;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Selects the first writable location: the option {@code file}, the container's log directory, or
 * the working directory.
 */
final class OutputDirectoryResolver {
  private static final String DEFAULT_NAME = "profile.out";

  private OutputDirectoryResolver() {}

  /**
   * Returns null if no directory is writable.
   *
   * @param createDirectory whether to create the directory of the option {@code file}; false on a
   *     retry, so that a deleted directory is not recreated
   */
  static @Nullable ProfileFiles claimFiles(
      AgentOptions options, long pid, boolean createDirectory) {
    String failure = null;
    for (File file : listCandidates(options)) {
      try {
        Path path = file.toPath().toAbsolutePath().normalize();
        if (createDirectory && failure == null) {
          Objects.requireNonNull(path.getParent()).toFile().mkdirs();
        }
        ProfileFiles files =
            ProfileFiles.claim(path, pid, failure == null && options.is(AgentOption.FORCE, "y"));
        if (failure != null) {
          AgentLog.warn(failure + "; the profile goes to " + files.getDirectory() + " instead");
        }
        return files;
      } catch (IOException e) {
        failure =
            failure != null
                ? failure
                : "cannot write " + file + " (" + PrivateFiles.describeFailure(e) + ")";
      } catch (InvalidPathException e) {
        failure = failure != null ? failure : "cannot write " + file + " (" + e.getReason() + ")";
      }
    }
    AgentLog.warn(failure + "; no other directory is writable, so recording continues in memory");
    return null;
  }

  private static List<File> listCandidates(AgentOptions options) {
    List<File> files = new ArrayList<>();
    if (options.has(AgentOption.FILE)) {
      String name = options.getString(AgentOption.FILE);
      File file = new File(name);
      files.add(name.endsWith("/") || file.isDirectory() ? new File(file, DEFAULT_NAME) : file);
    }
    String logDirs = Environment.getVariable("LOG_DIRS");
    String[] directories = {
      System.getProperty("yarn.app.container.log.dir"),
      System.getProperty("spark.yarn.app.container.log.dir"),
      logDirs == null ? null : logDirs.split(",", -1)[0],
      ".",
    };
    for (String directory : directories) {
      if (directory != null && !directory.isEmpty()) {
        files.add(new File(directory, DEFAULT_NAME));
      }
    }
    return files;
  }
}
