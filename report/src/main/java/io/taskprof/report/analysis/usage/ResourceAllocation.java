package io.taskprof.report.analysis.usage;

import io.taskprof.profile.ClusterManager;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.format.Phrases;
import io.taskprof.report.job.Deployment;
import io.taskprof.report.job.JvmProfile;

/** The cores and memory granted to one JVM: the engine's request, else its cgroup's limits. */
public final class ResourceAllocation {
  /** 0 if unknown, as is {@link #memoryMb}. */
  public final double cores;

  /** On YARN, a lower bound unless the scheduler's rounding is known. */
  public final double memoryMb;

  /**
   * The resident size at which the process tree is killed; 0 if no limit is known to be enforced.
   */
  public final double limitMb;

  /** Whether all values come from the cgroup, which other processes may share. */
  public final boolean isCgroupOnly;

  /** Whether the JVM runs in a YARN container. */
  public final boolean isOnYarn;

  /** As this JVM recorded them; see also {@link ContainerGroup#limits}. */
  public final SchedulerLimits limits;

  private final JvmProfile jvm;

  public ResourceAllocation(JvmProfile jvm) {
    this.jvm = jvm;
    isOnYarn = jvm.getProperty(PropertyKeys.CONTAINER).startsWith("container_");
    limits = new SchedulerLimits(jvm.properties);
    double requestedCores = getPositiveProperty(jvm, PropertyKeys.RESERVED_CORES);
    double requestedMb = getPositiveProperty(jvm, PropertyKeys.RESERVED_MEMORY_MB);
    double cgroupMb =
        getPositiveProperty(jvm, PropertyKeys.HOST_PREFIX + HostSettingKeys.CGROUP_MEMORY_MB);
    isCgroupOnly = requestedCores == 0 && requestedMb == 0;
    cores =
        requestedCores > 0
            ? requestedCores
            : getPositiveProperty(
                jvm, PropertyKeys.HOST_PREFIX + HostSettingKeys.CGROUP_QUOTA_CORES);
    memoryMb = requestedMb == 0 ? cgroupMb : limits.computeGrantMb(requestedMb);
    boolean isGrantKnown =
        isOnYarn
            ? limits.isRoundingKnown()
            : Deployment.of(jvm).clusterManager == ClusterManager.KUBERNETES;
    limitMb = isGrantKnown && (cgroupMb == 0 || cgroupMb > memoryMb) ? memoryMb : cgroupMb;
  }

  /** Converts a Kubernetes quantity such as {@code 500m} to cores; NaN if it is not a quantity. */
  public static double parseCpuQuantity(String quantity) {
    return quantity.endsWith("m")
        ? Phrases.parseDouble(quantity.substring(0, quantity.length() - 1)) / 1000
        : Phrases.parseDouble(quantity);
  }

  /** Returns the engine setting {@code name}, or the empty string if it was not recorded. */
  public String getSetting(String name) {
    return jvm.getProperty(PropertyKeys.SETTING_PREFIX + name);
  }

  /** Returns the engine setting {@code name} if it is a positive number, else 0. */
  public double getNumericSetting(String name) {
    return getPositiveProperty(jvm, PropertyKeys.SETTING_PREFIX + name);
  }

  /** Returns the property {@code key} if it is a positive number, else 0. */
  public static double getPositiveProperty(JvmProfile jvm, String key) {
    double value = Phrases.parseDouble(jvm.getProperty(key));
    return value > 0 && Double.isFinite(value) ? value : 0;
  }
}
