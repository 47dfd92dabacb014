package io.taskprof.it.findings;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Project;
import io.taskprof.it.mapreduce.JobDirectory;
import io.taskprof.it.spark.SparkRelease;
import io.taskprof.it.spark.SparkSubmitCommand;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The examples that require an engine. Each returns the directory of its report and profiles. */
public final class EngineExample {
  static final List<String> SLOW_HOSTS = List.of("node-3", "node-6", "node-7");

  interface Example {
    Path run(boolean sick) throws IOException, InterruptedException;
  }

  private EngineExample() {}

  /** The entry point of {@code src-it/example}. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Map<String, Example> examples =
        new TreeMap<>(
            Map.of(
                "Job17SmallSortBuffer", EngineExample::runSmallSortBuffer,
                "Job18SmallBlocks", EngineExample::runSmallBlocks,
                "Job19SlowClocks", EngineExample::runSlowClocks,
                "Job28ColumnLoop", EngineExample::runColumnLoop,
                "Job29SmallFiles", EngineExample::runSmallFiles));
    if (args.length != 2 || !examples.containsKey(args[0]) || !args[1].matches("sick|healthy")) {
      System.err.println(
          "usage: src-it/example " + String.join("|", examples.keySet()) + " sick|healthy");
      System.exit(2);
    }
    Path logs = examples.get(args[0]).run(args[1].equals("sick"));
    System.out.print(Files.readString(YarnCluster.findOnlyFile(logs, "report.txt")));
    System.err.println("The profiles are in " + logs);
  }

  static Path runSmallSortBuffer(boolean sick) throws IOException {
    YarnCluster yarn = YarnCluster.getShared(HadoopRelease.V3_5);
    Command job =
        JobDirectory.create(yarn, sick ? "small-buffer" : "large-buffer", 1, 180_000)
            .createJob(
                "Job17SmallSortBuffer",
                JobDirectory.getConfOption("mapreduce-profile.xml"),
                "-Dsick=" + sick);
    return yarn.awaitLogs(YarnCluster.parseApplicationId(job.run().requireSuccess()));
  }

  static Path runSmallBlocks(boolean sick) throws IOException {
    Path directory = SparkSubmitCommand.createWorkDirectory();
    // The job's SeekingDisk calls a private constructor of Spark 3.5 that Spark 4 does not have.
    new SparkSubmitCommand(SparkRelease.V3_5, directory)
        .standalone(2, 1)
        .properties("spark-plugin.conf")
        .conf("spark.executor.extraClassPath=" + SparkRelease.JOBS_JAR)
        .createJob("Job18SmallBlocks", sick ? "sick" : "healthy")
        .run()
        .requireSuccess();
    return directory;
  }

  static Path runColumnLoop(boolean sick) throws IOException {
    return runInLocalMode("Job28ColumnLoop", sick);
  }

  static Path runSmallFiles(boolean sick) throws IOException {
    return runInLocalMode("Job29SmallFiles", sick);
  }

  private static Path runInLocalMode(String job, boolean sick) throws IOException {
    Path directory = SparkSubmitCommand.createWorkDirectory();
    new SparkSubmitCommand(SparkRelease.V4, directory)
        .local(1)
        .properties("spark-plugin.conf")
        .createJob(job, sick ? "sick" : "healthy")
        .run()
        .requireSuccess();
    return directory;
  }

  /**
   * Runs ten maps with unequal input on ten nodes, each with capacity for one map. Two of the
   * normal nodes have settings that differ but have no effect.
   */
  static Path runSlowClocks(boolean sick) throws IOException, InterruptedException {
    List<String> hosts = IntStream.range(0, 10).mapToObj(node -> "node-" + node).toList();
    List<String> slowHosts = sick ? SLOW_HOSTS : List.of();
    Path directory = Project.ROOT.resolve("src-it/suite/target/ten-hosts");
    try (YarnCluster yarn =
        YarnCluster.start(
            HadoopRelease.V3_5, directory, hosts, "yarn.nodemanager.resource.memory-mb=1792")) {
      Path hostRoots = Files.createDirectory(directory.resolve("host-roots"));
      for (String name : hosts) {
        try (FakeProcfs host = new FakeProcfs("current", hostRoots)) {
          if (slowHosts.contains(name)) {
            host.withSlowClock();
          } else if (hosts.indexOf(name) < 2) {
            host.withIrrelevantDifferences();
          }
          Files.move(host.root, hostRoots.resolve(name));
        }
      }
      Command job =
          JobDirectory.create(yarn, "job", hosts.size(), map -> 10_000 + 600 * map)
              .createWordCount(
                  JobDirectory.getConfOption("mapreduce-profile.xml"),
                  JobDirectory.getMapperOption("Job19SlowClocks"),
                  "-Dslow.hosts=" + String.join(",", slowHosts),
                  "-Dmapreduce.job.reduces=0",
                  "-Dyarn.app.mapreduce.am.resource.mb=768",
                  "-Dmapreduce.task.profile.params=-javaagent:./taskprof.jar=level=counters,root="
                      + hostRoots.resolve("{{NM_HOST}}"));
      return yarn.awaitLogs(YarnCluster.parseApplicationId(job.run().requireSuccess()));
    }
  }
}
