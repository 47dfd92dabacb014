package io.taskprof.it.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Polling;
import io.taskprof.it.launch.Project;
import io.taskprof.it.output.ReportJson;
import io.taskprof.it.page.PageSmokeCheck;
import io.taskprof.it.yarn.YarnCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Runs the main class of {@code ./demo} on the packaged jar. */
class DemoIT {
  private static final Path DIRECTORY = Project.ROOT.resolve("target/demo/mapreduce");

  /** 127.0.0.1 in the format of /proc/net. */
  private static final String LOOPBACK = "0100007F";

  @Test
  void reportHasTinyIoFinding() throws Exception {
    Command.Result result = createDemoCommand().run().requireSuccess();

    assertThat(findClusterProcesses()).isEmpty();
    assertThat(result.stderr()).contains("map 100% reduce 100%");
    assertThat(result.stdout()).contains("tiny-io", "SpellCheck.loadDictionary", "target/demo/");
    Path logs = DIRECTORY.resolve("logs");
    ReportJson report = ReportJson.readAppMasterReport(logs);
    assertThat(ReportJson.getMemberValues(report.json().get("hosts"), "name"))
        .containsExactlyInAnyOrderElementsOf(YarnCluster.HOSTS);
    assertThat(report.getCoverage("missingAttempts")).isZero();
    assertThat(
            PageSmokeCheck.visitAllViews(YarnCluster.findOnlyFile(logs, "report.html"))
                .get("overview"))
        .contains("tiny-io");
  }

  @Test
  void listensOnlyOnLoopbackAndLeavesNoProcessWhenKilled() throws IOException {
    try (Command.Running demo = createDemoCommand().start()) {
      Polling.waitUntil(
          "a task is running",
          () ->
              findClusterProcesses().stream()
                  .anyMatch(task -> getCommandLine(task).contains("YarnChild")));
      List<ProcessHandle> processes = demo.process().descendants().toList();

      // 4 ports of the ResourceManager, 3 of each NodeManager and 3 of the application master.
      assertThat(readListeningAddresses(processes)).hasSize(13).containsOnly(LOOPBACK);

      demo.process().destroyForcibly();
      Polling.waitUntil("the cluster has exited", () -> findClusterProcesses().isEmpty());
    }
  }

  private static Command createDemoCommand() {
    return Jdk.current()
        .java("-cp", System.getProperty("java.class.path"), MapReduceDemo.class.getName());
  }

  /** Every process of the cluster has {@link #DIRECTORY} in its command line. */
  private static List<ProcessHandle> findClusterProcesses() {
    return ProcessHandle.allProcesses()
        .filter(process -> getCommandLine(process).contains(DIRECTORY + "/"))
        .toList();
  }

  private static String getCommandLine(ProcessHandle process) {
    return process.info().commandLine().orElse("");
  }

  private static List<String> readListeningAddresses(List<ProcessHandle> processes)
      throws IOException {
    Set<String> sockets = new HashSet<>();
    for (ProcessHandle process : processes) {
      File[] descriptors = new File("/proc/" + process.pid() + "/fd").listFiles();
      for (File descriptor : descriptors == null ? new File[0] : descriptors) {
        try {
          sockets.add(Files.readSymbolicLink(descriptor.toPath()).toString());
        } catch (IOException e) {
          // The descriptor was closed after the listing.
        }
      }
    }
    List<String> addresses = new ArrayList<>();
    for (String table : List.of("tcp", "tcp6", "udp", "udp6")) {
      Path file = Path.of("/proc/net", table);
      for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
        String[] fields = line.trim().split("[ :]+", -1);
        boolean listening = table.startsWith("udp") || fields[5].equals("0A");
        if (listening && sockets.contains("socket:[" + fields[13] + "]")) {
          addresses.add(fields[1]);
        }
      }
    }
    return addresses;
  }
}
