package io.taskprof.it.spark;

import io.taskprof.it.demo.DemoOutput;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Project;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Path;

/** Profiles a Spark SQL query whose function catches an exception for most rows. */
public final class SparkDemo {
  static final long ORDER_COUNT = 6_000_000;

  private SparkDemo() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    System.err.println("Starting YARN: a ResourceManager and two NodeManagers, on loopback.");
    Path directory = Project.ROOT.resolve("target/demo/spark");
    Path driver = directory.resolve("driver");
    Path logs;
    try (YarnCluster yarn = YarnCluster.start(HadoopRelease.V3_5, directory)) {
      System.err.println("Running a Spark SQL query with --properties-file conf/spark-agent.conf.");
      Command job =
          new SparkSubmitCommand(SparkRelease.V4, driver)
              .yarn(yarn, "client")
              .properties("spark-agent.conf")
              // One task in each executor, so that the tasks fit on a machine with two cores.
              .conf("spark.executor.cores=1")
              .createJob("Discounts", ORDER_COUNT);
      Command.Result client =
          DemoOutput.runWithProgress(job, "Submitting application|Stage .* finished in");
      logs = yarn.awaitLogs(YarnCluster.parseApplicationId(client));
    }
    DemoOutput.printReport(driver.resolve("report.txt"), logs);
  }
}
