package io.taskprof.it.scale;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Times the commands in a 512 MB heap. The arguments choose among these parts; the default is all.
 *
 * <ul>
 *   <li>{@code small}: one executor's profile, and a JFR recording made without the agent
 *   <li>{@code large}: 1,000 executors
 *   <li>{@code converter}: async-profiler's converter on the same executors' recordings
 *   <li>{@code tenfold}: 10,000 executors in ten times the heap; needs 7 GB of disk
 * </ul>
 */
public final class ScaleBenchmark {
  private static final int JVM_COUNT = 1000;
  private static final Path WORK_DIRECTORY = Project.ROOT.resolve("target/scale");

  private ScaleBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    List<String> parts =
        arguments.length > 0
            ? List.of(arguments)
            : List.of("small", "large", "converter", "tenfold");
    ExecutorProfileTemplate template =
        ExecutorProfileTemplate.getOrCreate(WORK_DIRECTORY.resolve("template"));
    System.out.printf(
        "Each JVM: %d attempts, %d KB of JFR%n",
        template.getProfile().attempts.size(), Files.size(template.getRecording()) >> 10);
    if (parts.contains("small")) {
      System.out.println("1 JVM");
      timeEachCommand(writeLogs(template, 1));
      timeCommand(
          "report of an external .jfr",
          createCommand("512m", "report", createExternalRecording(template)));
      timeCommand("doctor", Command.taskprof("doctor"));
      timeCommand("--version", Command.taskprof("--version"));
    }
    if (parts.contains("large")) {
      System.out.println("1,000 JVMs");
      timeEachCommand(writeLogs(template, JVM_COUNT));
    }
    if (parts.contains("converter")) {
      timeCommand(
          "async-profiler's converter, default heap",
          Jdk.current()
              .java(
                  "-cp",
                  System.getProperty("java.class.path"),
                  "one.convert.Main",
                  "-o",
                  "collapsed",
                  concatenateRecordings(template),
                  WORK_DIRECTORY.resolve("converter.out")));
    }
    if (parts.contains("tenfold")) {
      System.out.println("10,000 JVMs");
      Path logs = writeLogs(template, 10 * JVM_COUNT);
      timeCommand("stacks", createCommand("5g", "stacks", logs));
      timeCommand("report", createCommand("5g", "report", logs));
    }
  }

  private static void timeEachCommand(Path logs) throws IOException {
    timeCommand("stacks", createCommand("512m", "stacks", logs));
    for (String format : List.of("text", "json", "html")) {
      timeCommand(
          "report --format " + format, createCommand("512m", "report", logs, "--format", format));
    }
    timeCommand(
        "report of yarn logs, piped",
        Command.of(
                "bash",
                "-c",
                "cat \"$0\" | \"$@\"",
                writeYarnLogsOutput(logs),
                Jdk.current().java())
            .with("-Xmx512m", "-jar", Project.JAR, "report", "-"));
    timeCommand("diff, -Xmx1g", createCommand("1g", "diff", logs, logs));
    timeCommand("fleet", createCommand("512m", "fleet", logs));
  }

  /** All files of the containers, recordings included, as {@code yarn logs} prints them. */
  private static Path writeYarnLogsOutput(Path logs) throws IOException {
    Path outputFile = logs.resolveSibling(logs.getFileName() + ".txt");
    if (!Files.exists(outputFile)) {
      try (PrintStream out = new PrintStream(outputFile.toFile(), StandardCharsets.UTF_8);
          Stream<Path> files = Files.walk(logs)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          out.printf(
              Locale.ROOT,
              "Container: %s on node_1\nLogType:%s\nLogLength:%d\nLogContents:\n",
              file.getParent().getFileName(),
              file.getFileName(),
              Files.size(file));
          Files.copy(file, out);
          out.print("\nEnd of LogType:" + file.getFileName() + "\n\n");
        }
      }
    }
    return outputFile;
  }

  /** Records a few seconds of work with the JDK's JFR, without the agent. */
  private static Path createExternalRecording(ExecutorProfileTemplate template) throws IOException {
    Path recording = WORK_DIRECTORY.resolve("external.jfr");
    Jdk.current()
        .java("-XX:StartFlightRecording=settings=profile,filename=" + recording)
        .with("-jar", Project.JAR, "report", writeLogs(template, JVM_COUNT))
        .run()
        .requireSuccess();
    return recording;
  }

  private static Path writeLogs(ExecutorProfileTemplate template, int jvmCount) throws IOException {
    Path logs = WORK_DIRECTORY.resolve("logs-" + jvmCount);
    for (int jvm = 0; jvm < jvmCount; jvm++) {
      if (!Files.exists(logs.resolve("container_" + jvm))) {
        template.copyTo(logs.resolve("container_" + jvm), jvm);
      }
    }
    return logs;
  }

  /** The converter reads only one file. The concatenation is excluded from its time. */
  private static Path concatenateRecordings(ExecutorProfileTemplate template) throws IOException {
    Path concatenated = WORK_DIRECTORY.resolve("all.jfr");
    if (!Files.exists(concatenated)) {
      try (OutputStream out = Files.newOutputStream(concatenated)) {
        for (int jvm = 0; jvm < JVM_COUNT; jvm++) {
          Files.copy(template.getRecording(), out);
        }
      }
    }
    return concatenated;
  }

  private static Command createCommand(String heap, Object... arguments) {
    return Jdk.current()
        .java("-Xmx" + heap, "-jar", Project.JAR)
        .with(arguments)
        .with("-o", WORK_DIRECTORY.resolve("taskprof.out"));
  }

  private static void timeCommand(String label, Command command) {
    long startNanos = System.nanoTime();
    command.run().requireSuccess();
    System.out.printf(Locale.ROOT, "%7.2f s  %s%n", (System.nanoTime() - startNanos) / 1e9, label);
  }
}
