package io.taskprof.it.demo;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Project;
import io.taskprof.it.mapreduce.JobDirectory;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Path;

/** Profiles a spell check that reads its dictionary without a buffer. */
public final class MapReduceDemo {
  private MapReduceDemo() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    System.err.println("Starting YARN: a ResourceManager and two NodeManagers, on loopback.");
    Path logs;
    try (YarnCluster yarn =
        YarnCluster.start(HadoopRelease.V3_5, Project.ROOT.resolve("target/demo/mapreduce"))) {
      JobDirectory jobDirectory = JobDirectory.create(yarn, "job", 4, 100_000);
      System.err.println("Running a spell check with -conf conf/mapreduce-profile.xml.");
      Command job =
          jobDirectory.createWordCount(
              JobDirectory.getConfOption("mapreduce-profile.xml"),
              jobDirectory.prepareSpellCheck(600_000),
              "-Dmapreduce.job.running.map.limit=2");
      logs =
          yarn.awaitLogs(
              YarnCluster.parseApplicationId(
                  DemoOutput.runWithProgress(job, "Submitted application|% reduce")));
    }
    DemoOutput.printReport(YarnCluster.findOnlyFile(logs, "report.txt"), logs);
  }
}
