package io.taskprof.it.safety;

import static io.taskprof.it.safety.AgentProcess.AWAIT_FALLBACK;
import static io.taskprof.it.safety.AgentProcess.AWAIT_FLUSH;
import static io.taskprof.it.safety.AgentProcess.AWAIT_JFR;
import static io.taskprof.it.safety.AgentProcess.AWAIT_THREAD_DUMPS;
import static io.taskprof.it.safety.AgentProcess.COMPUTE;
import static io.taskprof.it.safety.AgentProcess.COMPUTE_LONG;
import static io.taskprof.it.safety.TaskResult.assertHasStacks;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With a full, unwritable or removed directory, the task exits as it would without the agent. */
class DiskFaultIT {
  private static final String NO_SPACE_WARNING = "64 MB free";

  @TempDir Path directory;

  @OnEachJdk
  void unwritableLogDirectoryFallsBackToWorkingDirectory(int jdk) throws IOException {
    Files.createFile(directory.resolve("regular-file"));
    new AgentProcess(jdk, directory)
        .options("file=regular-file/profile.out")
        .run()
        .assertExitedNormally()
        .assertWarnings(
            "cannot write regular-file/profile.out (Not a directory); the profile goes to")
        .readProfile("profile.jsonl");
  }

  @OnEachJdk
  void removedLogDirectoryFallsBackToWorkingDirectory(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .run(AWAIT_FLUSH, COMPUTE, "move", "logs", "moved")
            .assertExitedNormally()
            .assertWarnings("the profile goes to");
    assertHasStacks(task.readProfile("profile.jsonl"), "jfr");
  }

  @OnEachJdk
  void writingResumesAfterLogDiskWasFull(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .withTmpfs("logs", "size=2m")
            .wrapInShell("exec \"$@\" 2> >(tee stderr.txt >&2)")
            .run(
                AWAIT_JFR,
                "fill-disk",
                "logs/filler",
                COMPUTE,
                "wait-until",
                "stderr.txt",
                "No space",
                "delete",
                "logs/filler")
            .assertExitedNormally()
            .assertWarnings("(No space left on device); recording continues in memory");
    assertHasStacks(task.readProfile(), "jfr");
    assertThat(task.listFiles())
        .containsOnly("stderr.txt", "logs/profile.out", "logs/profile.jsonl");
  }

  @OnEachJdk
  void taskSucceedsWhenOnlyDiskIsFullAtStartup(int jdk) throws IOException {
    new AgentProcess(jdk, directory)
        .withTmpfs("logs", "size=64k")
        .wrapInShell("head -c 65536 /dev/zero >logs/filler; exec \"$@\" 2> >(tee stderr.txt >&2)")
        .flags("-Djava.io.tmpdir=logs")
        .run("wait-until", "stderr.txt", NO_SPACE_WARNING)
        .assertExitedNormally()
        .assertWarnings("No space left on device", NO_SPACE_WARNING);
  }

  @OnEachJdk
  void fullTemporaryDiskFallsBackToThreadDumps(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .withTmpfs("tmp", "size=72m")
            .run(
                AWAIT_FLUSH,
                "fill-disk",
                "tmp/filler",
                AWAIT_FALLBACK,
                COMPUTE_LONG,
                "delete",
                "tmp/filler")
            .assertExitedNormally()
            .assertWarnings(NO_SPACE_WARNING);
    assertHasStacks(task.readProfile(), "thread-dumps");
  }

  @OnEachJdk
  void samplesWithoutHomeOrWritableTmpdirAndKeepsLogManagerUnset(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .withTmpfs("tmp", "ro")
            .flags("-Duser.home=absent")
            .run(AWAIT_JFR, COMPUTE, "set-log-manager")
            .assertExitedNormally("CustomLogManager")
            .assertWarnings();
    assertHasStacks(task.readProfile(), "jfr");
    assertThat(directory.resolve("logs").toFile().list())
        .containsOnly("profile.out", "profile.jsonl", "profile.jfr");
  }

  /** Like a quota, the limit makes writes fail on a disk with free space. */
  @ParameterizedTest(name = "JDK {0}")
  @ValueSource(ints = {8, 25})
  @Execution(ExecutionMode.CONCURRENT)
  void fileSizeLimitPreventsJfrFromStarting(int jdk) throws IOException {
    new AgentProcess(jdk, directory)
        .wrapInShell("ulimit -f 80; exec \"$@\"")
        .run(AWAIT_THREAD_DUMPS)
        .assertExitedNormally()
        .assertWarnings("(File too large); stacks come from thread dumps");
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void heapDumpIsSkippedWithoutEnoughFreeSpace() throws IOException {
    TaskResult task =
        new AgentProcess(directory)
            .options("heap=dump,level=counters,file=logs/profile.out")
            .withTmpfs("logs", "size=32m")
            .run(COMPUTE)
            .assertExitedNormally()
            .assertWarnings("no heap dump, because it may need");

    assertThat(task.listFiles()).containsOnly("logs/profile.out", "logs/profile.jsonl");
    assertThat(task.readProfile().diagnostics)
        .anyMatch(message -> message.contains("no heap dump"));
  }
}
