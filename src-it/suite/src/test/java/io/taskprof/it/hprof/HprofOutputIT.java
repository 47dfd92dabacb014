package io.taskprof.it.hprof;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Polling;
import io.taskprof.it.output.Profiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests when and where the results of hprof's options are written. */
class HprofOutputIT {
  private static final String WORKLOAD = ProfiledRun.JOB_PACKAGE + "MonitorContentionWorkload";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {8, 17, 25})
  void heapDumpHasMode600AndItsPathIsLogged(int jdk) throws IOException {
    ProfiledRun run = ProfiledRun.execute(jdk, directory, "heap=dump,level=counters", WORKLOAD);

    Path dump = directory.toRealPath().resolve("profile.hprof");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(dump)))
        .isEqualTo("rw-------");
    assertThat(run.result().stderr())
        .startsWith("taskprof: the heap dump is " + dump)
        .hasLineCount(1);
    assertThat(run.getProfileOut()).content().contains(dump.toString());
    assertThat(directory.toFile().list())
        .containsExactlyInAnyOrder("profile.out", "profile.jsonl", "profile.hprof");
    assertJhatParses(dump);
  }

  /** JDK 8's jhat reads every record and resolves every reference. */
  static void assertJhatParses(Path dump) {
    Path jhat = TestAssumptions.requireJdk(8).home().resolve("bin/jhat");
    assertThat(Command.of(jhat, "-parseonly", "true", dump).readStdout())
        .contains("Snapshot resolved.");
  }

  @Test
  void formatBWritesHeapDumpToFileOption() throws IOException {
    ProfiledRun run =
        ProfiledRun.execute(
            directory, "heap=dump,format=b,file=profile.bin,level=counters", WORKLOAD);

    assertThat(directory.resolve("profile.bin"))
        .binaryContent()
        .startsWith("JAVA PROFILE 1.0.2\0".getBytes(StandardCharsets.US_ASCII));
    assertThat(run.directory().resolve("profile.txt")).content().contains("CPU SAMPLES BEGIN");
  }

  @Test
  void existingHeapDumpIsNotOverwritten() throws IOException {
    Files.writeString(directory.resolve("profile.hprof"), "earlier");
    ProfiledRun run = ProfiledRun.execute(directory, "heap=dump,level=counters", WORKLOAD);

    assertThat(directory.resolve("profile.hprof")).hasContent("earlier");
    assertThat(run.result().stderr()).contains("no heap dump", "force=y").hasLineCount(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 25})
  void doeNDumpsOnlyOnSigquit(int jdk) throws Exception {
    Path text = directory.resolve("profile.out");
    Path dump = directory.resolve("profile.hprof");
    try (Command.Running running =
        ProfiledRun.createCommand(
                jdk, directory, "heap=dump,doe=n,level=counters", WORKLOAD, "stay")
            .start()) {
      running.awaitOutput("READY");
      Polling.waitUntil(
          "profile.jsonl is not empty",
          () -> directory.resolve("profile.jsonl").toFile().length() > 0);
      assertThat(dump).doesNotExist();
      Command.of("sh", "-c", "kill -QUIT " + running.process().pid()).run().requireSuccess();
      Polling.waitUntil("the heap dump exists", () -> Files.exists(dump));
      assertThat(text).content().contains("CPU SAMPLES BEGIN");

      Files.delete(dump);
      running.process().getOutputStream().close();
      assertThat(running.await(Duration.ofMinutes(1)).requireSuccess().stdout())
          .contains("Full thread dump");
    }
    assertThat(dump).doesNotExist();
    Profiles.readWithoutErrors(directory.resolve("profile.jsonl"));
  }

  @Test
  void doeNWritesNoTablesAtExit() throws IOException {
    ProfiledRun run = ProfiledRun.execute(directory, "doe=n,level=counters", WORKLOAD);
    assertThat(run.getProfileOut())
        .content()
        .startsWith("JAVA PROFILE 1.0.1")
        .doesNotContain("BEGIN");
  }

  @Test
  void netSendsProfileOutAndVerboseLogsItsPath() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      server.setSoTimeout(10_000);
      String options = "level=counters,verbose=y,net=127.0.0.1:" + server.getLocalPort();
      ProfiledRun run = ProfiledRun.execute(directory, options, WORKLOAD);

      try (Socket sender = server.accept()) {
        assertThat(run.getProfileOut()).hasBinaryContent(sender.getInputStream().readAllBytes());
      }
      assertThat(run.result().stderr())
          .isEqualTo("taskprof: wrote " + run.getProfileOut().toRealPath() + "\n");
    }
  }

  @Test
  void refusedConnectionLogsOneLine() throws IOException {
    // Bound, so that no other process can use the port, but not listening.
    try (Socket unconnected = new Socket()) {
      unconnected.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      ProfiledRun run =
          ProfiledRun.execute(
              directory, "level=counters,net=127.0.0.1:" + unconnected.getLocalPort(), WORKLOAD);

      assertThat(run.result().stderr()).startsWith("taskprof: cannot send").hasLineCount(1);
      assertThat(run.getProfileOut()).content().contains("CPU SAMPLES END");
    }
  }

  @Test
  void helpListsEveryHprofOption() throws IOException {
    String hprofHelp = TestAssumptions.requireJdk(8).java("-agentlib:hprof=help").run().stdout();
    ProfiledRun run = ProfiledRun.execute(directory, "help,level=counters", WORKLOAD);

    assertThat(run.result().stdout()).startsWith("MEASURED");
    assertThat(hprofHelp.lines().filter(line -> line.matches("[a-z]+=.*")))
        .hasSize(15)
        .allSatisfy(line ->
            assertThat(run.result().stderr())
                .contains("\n" + line.substring(0, line.indexOf('=') + 1)));
  }
}
