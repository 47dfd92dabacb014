package io.taskprof.it.mapreduce;

import io.taskprof.it.launch.Project;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Measures how long the report delays the end of a job of 100 tasks, three of them with stacks. */
public final class JobEndBenchmark {
  private JobEndBenchmark() {}

  public static void main(String[] args) throws IOException {
    try (YarnCluster yarn =
        YarnCluster.start(HadoopRelease.V3_4, Project.ROOT.resolve("target/job-end"))) {
      String id =
          YarnCluster.parseApplicationId(
              JobDirectory.create(yarn, "job", 100, 100)
                  .createWordCount(
                      JobDirectory.getConfOption("mapreduce-always-on.xml"),
                      "-Dyarn.app.mapreduce.am.admin-command-opts=-javaagent:./taskprof.jar=level=counters,verbose=y",
                      "-Dmapreduce.map.java.opts=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
                      "-Dmapreduce.job.running.map.limit=3",
                      "-Dmapreduce.job.reduces=0")
                  .run()
                  .requireSuccess());
      Path text = YarnCluster.findOnlyFile(yarn.awaitLogs(id), "report.txt");
      printMatchingLines(text, "Coverage");
      printMatchingLines(text.resolveSibling("stderr"), "^taskprof: the report");
    }
  }

  private static void printMatchingLines(Path file, String pattern) throws IOException {
    Files.readAllLines(file).stream()
        .filter(Pattern.compile(pattern).asPredicate())
        .forEach(line -> System.out.println(line.trim()));
  }
}
