package io.taskprof.profile;

/**
 * The keys of a host's settings, which follow {@link PropertyKeys#HOST_PREFIX} in a profile's
 * properties. A key is absent if the kernel does not expose its value.
 */
public final class HostSettingKeys {
  public static final String KERNEL = "kernel";
  public static final String OS = "os";
  public static final String CPU_MODEL = "cpuModel";

  /** The number of online logical CPUs, regardless of the container's limits. */
  public static final String CORES = "cores";

  public static final String MEMORY_MB = "memoryMb";

  /** As the kernel lists them, such as {@code 0-1}. */
  public static final String NUMA_NODES = "numaNodes";

  public static final String CLOCKSOURCE = "clocksource";
  public static final String AVAILABLE_CLOCKSOURCES = "availableClocksources";
  public static final String THP_ENABLED = "thp.enabled";
  public static final String THP_DEFRAG = "thp.defrag";

  /** The sysfs directory of the two settings above, whose name differs on RHEL 6. */
  public static final String THP_DIRECTORY = "thp.folder";

  public static final String ZONE_RECLAIM_MODE = "zoneReclaimMode";
  public static final String NUMA_BALANCING = "numaBalancing";
  public static final String SWAPPINESS = "swappiness";
  public static final String GOVERNOR = "governor";

  /** The maximum clock frequency of the hardware, including turbo. */
  public static final String MAX_MHZ = "maxMhz";

  public static final String MELTDOWN = "meltdown";
  public static final String SPECTRE_V2 = "spectreV2";

  /** Of the profiled process: {@code off}, {@code strict} or {@code filter}. */
  public static final String SECCOMP = "seccomp";

  /** {@code running} or {@code absent}, by its pid file. Only root can list its rules. */
  public static final String AUDITD = "auditd";

  /** 1 or 2: the hierarchy that holds the CPU controller. */
  public static final String CGROUP_VERSION = "cgroup.version";

  /** The lowest CPU quota of the process's cgroups, in cores; absent if there is none. */
  public static final String CGROUP_QUOTA_CORES = "cgroup.quotaCores";

  /** The lowest memory limit of the process's cgroups; absent if there is none. */
  public static final String CGROUP_MEMORY_MB = "cgroup.memoryMb";

  private HostSettingKeys() {}
}
