package io.taskprof.it.launch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.taskprof.it.TestAssumptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import org.awaitility.core.ConditionTimeoutException;

/** A program to run, with its output captured. */
public final class Command {
  /** The exit code and output of a process. */
  public record Result(String command, int exitCode, String stdout, String stderr) {
    /** Returns this result, or throws with the program's output if it failed. */
    public Result requireSuccess() {
      if (exitCode != 0) {
        throw new IllegalStateException(
            command + "\nexited with " + exitCode + "\n" + stdout + "\n" + stderr);
      }
      return this;
    }
  }

  /** A started program. Closing it kills the program and its descendants. */
  public record Running(String command, Process process, Path stdout, Path stderr)
      implements AutoCloseable {
    public Result await(Duration timeout) {
      try {
        if (!process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
          throw new IllegalStateException(
              command
                  + "\ndid not exit within  "
                  + timeout
                  + "\n"
                  + readText(stdout)
                  + "\n"
                  + readText(stderr));
        }
        return new Result(command, process.exitValue(), readText(stdout), readText(stderr));
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    /** Returns once the program has printed {@code marker} on stdout. */
    public void awaitOutput(String marker) {
      try {
        Polling.waitUntil(
            "stdout contains " + marker,
            DEFAULT_TIMEOUT,
            () -> !process.isAlive() || readText(stdout).contains(marker));
      } catch (ConditionTimeoutException e) {
        throw new IllegalStateException(command + "\n" + readText(stderr), e);
      }
      if (!readText(stdout).contains(marker)) {
        throw new IllegalStateException(
            command + "\nexited without printing " + marker + "\n" + readText(stderr));
      }
    }

    @Override
    public void close() {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
      stdout.toFile().delete();
      stderr.toFile().delete();
    }

    private static String readText(Path file) {
      try {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(6);

  private final ProcessBuilder builder = new ProcessBuilder();

  private Command() {}

  public static Command of(Object... arguments) {
    return new Command().with(arguments);
  }

  /** The packaged jar's command line. */
  public static Command taskprof(Object... arguments) {
    return Jdk.current().java("-jar", Project.JAR).with(arguments);
  }

  /** Appends {@code arguments}; a collection is expanded to its elements. */
  public Command with(Object... arguments) {
    for (Object argument : arguments) {
      if (argument instanceof Collection<?> collection) {
        with(collection.toArray());
      } else {
        builder.command().add(argument.toString());
      }
    }
    return this;
  }

  public Command in(Path directory) {
    builder.directory(directory.toFile());
    return this;
  }

  public Command env(String name, Object value) {
    builder.environment().put(name, value.toString());
    return this;
  }

  public Command stdin(Path file) {
    builder.redirectInput(file.toFile());
    return this;
  }

  public Result run() {
    return run(DEFAULT_TIMEOUT);
  }

  public Result run(Duration timeout) {
    try (Running running = start()) {
      return running.await(timeout);
    }
  }

  /** Runs the program, and returns its stdout. Throws if its exit code is not 0. */
  public String readStdout() {
    return run().requireSuccess().stdout();
  }

  /** Like {@link #readStdout}, and parses the output. */
  public JsonNode readJson() throws IOException {
    return new ObjectMapper().readTree(readStdout());
  }

  public Running start() {
    TestAssumptions.requireChildProcesses();
    try {
      Path stdout = Files.createTempFile("taskprof-", ".stdout");
      Path stderr = Files.createTempFile("taskprof-", ".stderr");
      builder.redirectOutput(stdout.toFile()).redirectError(stderr.toFile());
      return new Running(String.join(" ", builder.command()), builder.start(), stdout, stderr);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
