package io.taskprof.it.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs a process under a CFS quota, in a temporary group of cgroup v1. */
public final class CpuQuota {
  private static final Path CPU_CONTROLLER = Path.of("/sys/fs/cgroup/cpu");
  private static final long DEFAULT_PERIOD_MICROS = 100_000;

  private CpuQuota() {}

  /** Returns true if cgroup v1 is mounted and writable, which requires root. */
  public static boolean isSupported() {
    return Files.isWritable(CPU_CONTROLLER.resolve("cgroup.procs"));
  }

  /** Runs {@code commandLine} with a quota of {@code cores}, and returns its stdout. */
  public static String runWithQuota(double cores, List<Object> commandLine) throws IOException {
    Path group = Files.createTempDirectory(CPU_CONTROLLER, "taskprof");
    try {
      Files.writeString(
          group.resolve("cpu.cfs_quota_us"),
          Long.toString(Math.round(cores * DEFAULT_PERIOD_MICROS)));
      return Command.of(
              "sh", "-c", "echo $$ > \"$0\" && exec \"$@\"", group.resolve("cgroup.procs"))
          .with(commandLine)
          .readStdout();
    } finally {
      Files.delete(group);
    }
  }
}
