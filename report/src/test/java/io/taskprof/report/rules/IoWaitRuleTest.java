package io.taskprof.report.rules;

import static io.taskprof.report.rules.FindingsProfileBuilder.onHost;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The target of the wait that {@code io-wait} names, and its remedy. */
class IoWaitRuleTest {
  private static final String ID = "io-wait";
  private static final String FILE_READ = " java.io.FileInputStream.readBytes";
  private static final String SOCKET_READ = " java.net.SocketInputStream.socketRead0";
  private static final String PYTHON_READER =
      "org.apache.spark.api.python.BasePythonRunner$ReaderInputStream.read";

  /** Creates a job that is blocked for 8 of its 10 s in {@code frames}, separated by spaces. */
  private static FindingsProfileBuilder createJob(String frames) {
    return onHost("node").task("4", 10, 2, 0).stack(StackMetric.IO_WAIT, 8, frames.split(" "));
  }

  private static FindingsProfileBuilder addWaitChannel(FindingsProfileBuilder job, String key) {
    return job.hostRate(HostCounterKeys.THREAD_SAMPLES, 1)
        .hostRate(HostCounterKeys.BLOCKED_PREFIX + key, 0.8);
  }

  @ParameterizedTest
  @CsvSource({
    FILE_READ + ", disk I/O, faster disk",
    "java.io.FileDescriptor.sync, disk I/O, Sync each file once",
    "sun.nio.ch.FileChannelImpl.read sun.nio.ch.IOUtil.read sun.nio.ch.UnixFileDispatcherImpl.read0, disk I/O, faster disk",
    "sun.nio.ch.SocketChannelImpl.read sun.nio.ch.IOUtil.read sun.nio.ch.FileDispatcherImpl.read0, socket I/O, batches",
    "org.apache.hadoop.hdfs.DFSInputStream.read org.apache.hadoop.net.SocketIOWithTimeout.doIO sun.nio.ch.EPoll.wait, socket I/O, remote file system",
    "java.net.Socket.<init> java.net.InetAddress.getByName java.net.Inet6AddressImpl.lookupAllHostAddr, DNS lookups, no name server",
    "java.net.InetAddress.getLocalHost java.net.Inet4AddressImpl.lookupAllHostAddr, DNS lookups, own name",
    "sun.security.provider.SeedGenerator.generateSeed"
        + FILE_READ
        + ", entropy source, java.security.egd",
    "sun.security.provider.NativePRNG$Blocking.engineNextBytes"
        + FILE_READ
        + ", entropy source, getInstanceStrong",
    "org.apache.hadoop.util.Shell.runCommand" + FILE_READ + ", child process, other process"
  })
  void namesTargetFromStack(String frames, String target, String remedy) {
    Finding finding = createJob("app.Main.call " + frames).assertOnlyFinding(ID);

    assertThat(finding.summary)
        .contains(target, "80% of their wall time")
        .endsWith("app.Main.call.");
    assertThat(finding.remedy).contains(remedy);
  }

  @ParameterizedTest
  @CsvSource({
    "fsync jbd2_log_wait_commit, disk I/O",
    "read folio_wait_bit_common, disk I/O",
    "read wait_woken, socket I/O",
    "recvfrom ?, socket I/O",
    "read random_read, entropy source",
    "read anon_pipe_read, child process"
  })
  void namesTargetFromWaitChannelWithoutStacks(String key, String target) {
    assertThat(
            addWaitChannel(onHost("node").task("4", 10, 2, 0), key).assertOnlyFinding(ID).summary)
        .contains(target, "80%");
  }

  @Test
  void distinguishesPipeFromFileByWaitChannel() {
    assertThat(
            addWaitChannel(createJob("app.Main.call" + FILE_READ), "read pipe_read")
                .assertOnlyFinding(ID)
                .summary)
        .contains("child process")
        .endsWith("app.Main.call.");
  }

  @Test
  void countsParkingOnlyInWaitForProcess() {
    FindingsProfileBuilder job = onHost("node").task("4", 10, 2, 0);
    job.stack(StackMetric.PARK, 3, "app.Main.pause", "java.lang.Thread.sleep").assertNoFindings();
    job.stack(
        StackMetric.PARK,
        5,
        "app.Main.call",
        "java.lang.ProcessImpl.waitFor",
        "java.lang.Object.wait");

    assertThat(job.assertOnlyFinding(ID).summary).contains("child process", "50%");
  }

  @Test
  void doesNotRepeatForkStorm() {
    createJob("app.Main.call java.lang.ProcessImpl.forkAndExec")
        .children(3, 0, 300_000)
        .hostRate(HostCounterKeys.FORKS, 200)
        .assertOnlyFinding("fork-storm");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        PYTHON_READER + SOCKET_READ,
        PYTHON_READER + " sun.nio.ch.SelectorImpl.select",
        "org.apache.spark.sql.execution.python.PythonArrowOutput$$anon$1.read org.apache.arrow.vector.ipc.ReadChannel.readFully"
            + SOCKET_READ
      })
  void ignoresWaitForPythonWorker(String frames) {
    addWaitChannel(createJob(frames), "recvfrom wait_woken").assertNoFindings();
  }

  @Test
  void ignoresSocketWaitOfPySparkWithoutStacks() {
    FindingsProfileBuilder job =
        onHost("node").task("4", 10, 2, 0).property(PropertyKeys.ENGINE, "spark");

    addWaitChannel(job, "recvfrom wait_woken").assertOnlyFinding(ID);
    job.children(1, 0, 0).assertNoFindings();
  }

  @Test
  void reportsInputThatFeedsPythonWorker() {
    assertThat(
            createJob(PYTHON_READER + " org.apache.hadoop.fs.FSInputChecker.read" + FILE_READ)
                .assertOnlyFinding(ID)
                .summary)
        .contains("disk I/O");
  }

  @Test
  void countsOnlyTimeOfLargestTarget() {
    FindingsProfileBuilder job = createJob("app.Store.get" + SOCKET_READ);
    job.task("5", 10, 2, 0).stack(StackMetric.IO_WAIT, 5, ("app.Log.read" + FILE_READ).split(" "));

    Finding finding = job.assertOnlyFinding(ID);
    assertThat(finding.stages).containsExactly("4");
    assertThat(finding.lostNanos).isEqualTo(8_000_000_000L);
  }

  @Test
  void proposesLocalDirectoriesOfYarnOnlyOnYarn() {
    FindingsProfileBuilder job =
        createJob("org.apache.spark.storage.DiskStore.get" + FILE_READ)
            .property(PropertyKeys.ENGINE, "spark");

    assertThat(job.assertOnlyFinding(ID).remedy)
        .contains("SPARK_LOCAL_DIRS")
        .doesNotContain("yarn");
    assertThat(job.onYarn().assertOnlyFinding(ID).remedy).contains("yarn.nodemanager.local-dirs");
  }
}
