package io.taskprof.it.hprof;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.mapreduce.JobDirectory;
import io.taskprof.it.output.Profiles;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Real tasks, with the agent's name as the only change to hprof's command line. */
class HprofOnYarnIT {
  private static final String HPROF = "-agentlib:hprof=";
  private static final String TASKPROF = "-javaagent:./taskprof.jar=";
  private static final int LINE_COUNT = 2_000;

  @Test
  void hadoopDefaultOptionsGiveHprofHeadingsAndSortBufferSite() throws IOException {
    String options = AllocationSitesIT.HADOOP_DEFAULT + "%s";
    List<Path> outputs = runOnJdk8("hprof-default", TASKPROF + options, HPROF + options);
    Path taskprofOutput = outputs.get(0);
    Path hprofOutput = outputs.get(1);

    assertThat(HprofTextIT.readHeadings(taskprofOutput))
        .containsAll(HprofTextIT.readHeadings(hprofOutput));
    assertThat(Files.size(taskprofOutput)).isLessThan(Files.size(hprofOutput) / 10);
    List<String> sortBuffer = ProfiledRun.readTable(taskprofOutput, "SITES").get(0);
    assertThat(sortBuffer).containsSequence("104857616", "1").endsWith("byte[]");
    assertThat(
            Files.readAllLines(taskprofOutput).stream()
                .dropWhile(line -> !line.startsWith("TRACE " + sortBuffer.get(7))))
        .element(1)
        .asString()
        .contains("MapOutputBuffer.init(MapTask.java:");
    Profiles.readWithoutErrors(taskprofOutput.resolveSibling("profile.jsonl"));
  }

  @Test
  void cpuSamplesAndHeapDumpMatchHprofFormat() throws IOException {
    String options = "cpu=samples,heap=dump,force=y,interval=100,thread=y,verbose=n,file=%s";
    List<Path> outputs = runOnJdk8("hprof-dump", HPROF + options, TASKPROF + options);
    Path hprofOutput = outputs.get(0);
    Path taskprofOutput = outputs.get(1);

    // hprof writes its tables at exit, and loses them if the job's end kills its container first.
    assertThat(HprofTextIT.readHeadings(hprofOutput)).isNotEmpty();
    assertThat(HprofTextIT.readHeadings(taskprofOutput))
        .containsAll(
            HprofTextIT.readHeadings(hprofOutput).stream()
                .filter(heading -> !heading.startsWith("HEAP DUMP"))
                .toList());
    assertThat(ProfiledRun.readTable(taskprofOutput, "CPU SAMPLES")).isNotEmpty();
    Profiles.readWithoutErrors(taskprofOutput.resolveSibling("profile.jsonl"));
    HprofOutputIT.assertJhatParses(taskprofOutput.resolveSibling("profile.hprof"));
  }

  @Test
  void cpuTimesInstrumentsOnlyApplicationMethods() throws IOException {
    String agent = TASKPROF + "cpu=times,file=%s";
    List<Path> outputs =
        runWordCount(
            YarnCluster.getShared(HadoopRelease.V3_5), Jdk.current(), "hprof-times", agent, agent);

    assertThat(
            Profiles.readWithoutErrors(outputs.get(0).resolveSibling("profile.jsonl"))
                .methodTimings)
        .allMatch(timing -> timing.method.startsWith("io.taskprof.jobs."))
        .anyMatch(
            timing -> timing.method.endsWith("$TokenizerMapper.map") && timing.calls == LINE_COUNT);
    assertThat(ProfiledRun.readTable(outputs.get(0), "CPU TIME (ms)")).isNotEmpty();
  }

  /** JDK 8 is the last that has hprof. */
  private static List<Path> runOnJdk8(String name, String mapAgent, String reduceAgent)
      throws IOException {
    Jdk jdk = TestAssumptions.requireJdk(8);
    return runWordCount(
        YarnCluster.getShared(HadoopRelease.V3_4), jdk, name, mapAgent, reduceAgent);
  }

  /** Runs one map and one reduce, and returns the {@code profile.out} of each. */
  private static List<Path> runWordCount(
      YarnCluster yarn, Jdk jdk, String name, String mapAgent, String reduceAgent)
      throws IOException {
    Command.Result job =
        JobDirectory.create(yarn, name, 1, LINE_COUNT)
            .createWordCount(
                "-files",
                "taskprof.jar",
                "-Dmapreduce.task.profile=true",
                "-Dmapreduce.task.profile.map.params=" + mapAgent,
                "-Dmapreduce.task.profile.reduce.params=" + reduceAgent,
                "-Dmapreduce.task.io.sort.mb=100",
                "-Dmapreduce.jvm.add-opens-as-default=" + (jdk.version() > 8),
                JobDirectory.getJdkOptions(jdk))
            .run()
            .requireSuccess();
    return YarnCluster.findFiles(
        yarn.awaitLogs(YarnCluster.parseApplicationId(job)), "profile.out");
  }
}
