package io.taskprof.it.demo;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Prints the demos' progress and results. */
public final class DemoOutput {
  private DemoOutput() {}

  /**
   * Runs {@code job}, and prints the lines of its stderr that contain a match of {@code pattern}.
   */
  public static Command.Result runWithProgress(Command job, String pattern)
      throws IOException, InterruptedException {
    try (Command.Running client = job.start()) {
      int printedLineCount = 0;
      boolean hasExited = false;
      while (!hasExited) {
        hasExited = client.process().waitFor(200, TimeUnit.MILLISECONDS);
        List<String> progress =
            Files.readAllLines(client.stderr()).stream()
                .filter(Pattern.compile(pattern).asPredicate())
                .map(line -> "  " + line.substring(line.indexOf(": ") + 2).trim())
                .toList();
        progress.subList(printedLineCount, progress.size()).forEach(System.err::println);
        printedLineCount = progress.size();
      }
      return client.await(Duration.ZERO).requireSuccess();
    }
  }

  /** Prints the report and the paths of the output files. */
  public static void printReport(Path report, Path logs) throws IOException {
    System.out.println();
    System.out.println(Files.readString(report));
    System.out.printf(
        """
        The report (also .json and .html):  %s
        Each container's profile.out, profile.jfr and profile.jsonl:  %s
        For more:  java -jar dist/target/taskprof.jar --help
        """,
        Project.ROOT.relativize(report), Project.ROOT.relativize(logs));
  }
}
