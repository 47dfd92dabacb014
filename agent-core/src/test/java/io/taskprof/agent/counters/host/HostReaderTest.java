package io.taskprof.agent.counters.host;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.HostCounterKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostReaderTest {
  @TempDir Path root;

  private void writeFile(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text + "\n");
  }

  private HostReader createReader() {
    return new HostReader(root.toString());
  }

  @Test
  void omitsValuesWhenFilesAreMissing() {
    assertThat(createReader().readProperties()).isEmpty();
    assertThat(createReader().readCounters()).isEmpty();
  }

  @Test
  void parsesCpuTimesFromProcStat() throws IOException {
    writeFile("proc/stat", "cpu  1 20 3 4 5 6 70 8 9 0\ncpu0 1 1 1 1 1 1 1 1 1 0\nprocesses 77");

    assertThat(createReader().readCounters())
        .containsOnly(
            entry(HostCounterKeys.USER_MILLIS, 210L),
            entry(HostCounterKeys.SYSTEM_MILLIS, 30L),
            entry(HostCounterKeys.IDLE_MILLIS, 40L),
            entry(HostCounterKeys.IOWAIT_MILLIS, 50L),
            entry(HostCounterKeys.INTERRUPT_MILLIS, 760L),
            entry(HostCounterKeys.STEAL_MILLIS, 80L),
            entry(HostCounterKeys.FORKS, 77L));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pgscan_direct_dma 1\npgscan_direct_normal 40\nallocstall 7\nnuma_hint_faults 3",
        "allocstall_dma 2\nallocstall_normal 5\npgscan_direct 41\npgscan_direct_throttle 9\nnuma_hint_faults 3\nnuma_hint_faults_local 2"
      })
  void parsesOldAndNewVmstatFormats(String vmstat) throws IOException {
    writeFile("proc/vmstat", vmstat);

    assertThat(createReader().readCounters())
        .containsOnly(
            entry(HostCounterKeys.ALLOCATION_STALLS, 7L),
            entry(HostCounterKeys.DIRECTLY_SCANNED_PAGES, 41L),
            entry(HostCounterKeys.NUMA_HINT_FAULTS, 3L));
  }

  @Test
  void countsCoresFromRanges() throws IOException {
    writeFile("sys/devices/system/cpu/online", "0-3,8,10-11");

    assertThat(createReader().readProperties()).containsOnly(entry("host.cores", "7"));
  }

  @Test
  void usesLowerQuotaOfParentInCgroupV2() throws IOException {
    writeFile("proc/self/cgroup", "0::/pod/task");
    writeFile(
        "proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw");
    writeFile("sys/fs/cgroup/pod/task/cpu.max", "max 100000");
    writeFile("sys/fs/cgroup/pod/task/memory.max", "2147483648");
    writeFile("sys/fs/cgroup/pod/task/memory.events", "low 0\nhigh 0\nmax 12");
    writeFile("sys/fs/cgroup/pod/cpu.max", "150000 100000");
    writeFile("sys/fs/cgroup/pod/memory.max", "max");
    writeFile(
        "sys/fs/cgroup/pod/cpu.stat",
        "usage_usec 1\nnr_periods 10\nnr_throttled 4\nthrottled_usec 900");

    assertThat(createReader().readProperties())
        .containsOnly(
            entry("host.cgroup.version", "2"),
            entry("host.cgroup.quotaCores", "1.5"),
            entry("host.cgroup.memoryMb", "2048"));
    assertThat(createReader().readCounters())
        .containsOnly(
            entry(HostCounterKeys.QUOTA_PERIODS, 10L),
            entry(HostCounterKeys.THROTTLED_PERIODS, 4L),
            entry(HostCounterKeys.THROTTLED_MICROS, 900L),
            entry(HostCounterKeys.MEMORY_LIMIT_HITS, 12L));
  }

  @Test
  void findsContainerCgroupV1AtMountRoot() throws IOException {
    writeFile(
        "proc/self/cgroup", "5:cpuset:/other\n4:memory:/docker/a\n3:cpu,cpuacct:/docker/a\n0::/");
    writeFile(
        "proc/self/mountinfo",
        """
        1 0 0:1 /other /cg/cpuset rw - cgroup cgroup rw,cpuset
        2 0 0:2 /docker/a /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct
        3 0 0:3 /docker/a /cg/memory rw - cgroup cgroup rw,memory
        4 0 0:4 / /cg/unified rw - cgroup2 cgroup2 rw\
        """);
    writeFile("cg/cpu/cpu.cfs_quota_us", "25000");
    writeFile("cg/cpu/cpu.cfs_period_us", "100000");
    writeFile("cg/cpu/cpu.stat", "nr_periods 10\nnr_throttled 4\nthrottled_time 900000");
    writeFile("cg/memory/memory.limit_in_bytes", "9223372036854771712");

    assertThat(createReader().readProperties())
        .containsOnly(entry("host.cgroup.version", "1"), entry("host.cgroup.quotaCores", "0.25"));
    assertThat(createReader().readCounters()).containsEntry(HostCounterKeys.THROTTLED_MICROS, 900L);
  }

  @Test
  void countsSyscallsRoundRobinWithoutArguments() throws IOException {
    writeFile("proc/self/task/1/syscall", "running");
    writeFile("proc/self/task/2/syscall", "74 0x3 0x7ffd1 0x0");
    writeFile("proc/self/task/2/wchan", "jbd2_log_wait_commit");
    writeFile("proc/self/task/3/wchan", "futex_wait_queue");
    writeFile("proc/self/task/4/syscall", "-1 0x7ffd 0x7f");
    writeFile("proc/self/task/4/wchan", "0");
    SyscallSampler sampler = new SyscallSampler(new HostFiles(root.toString()), "amd64");

    for (int i = 0; i < 5; i++) {
      sampler.sampleThreads(List.of(1L, 2L, 3L, 4L, 5L));
    }

    assertThat(sampler.getCounts())
        .containsOnly(
            entry(HostCounterKeys.THREAD_SAMPLES, 8L),
            entry("blocked.fsync jbd2_log_wait_commit", 2L),
            entry("blocked.? futex_wait_queue", 2L),
            entry("blocked.none ?", 2L));
  }
}
