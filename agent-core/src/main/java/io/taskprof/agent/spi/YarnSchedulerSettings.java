package io.taskprof.agent.spi;

import io.taskprof.profile.PropertyKeys;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the scheduler's limits from a Hadoop configuration. A client's configuration may contain
 * only YARN's defaults, so a default counts only if a site file repeats it, or if the site files
 * are those of the cluster's daemons.
 */
public abstract class YarnSchedulerSettings {
  private static final String SCHEDULER_CLASS = "yarn.resourcemanager.scheduler.class";
  private static final String CAPACITY_SCHEDULER =
      "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler";
  private static final String FAIR_INCREMENT = "yarn.resource-types.memory-mb.increment-allocation";

  private final boolean hasResourceTypeIncrements;

  /**
   * @param hadoopVersion the cluster's; empty if it is unknown
   */
  protected YarnSchedulerSettings(String hadoopVersion) {
    // Apache's releases have them from 3.1. Vendors, whose versions have a suffix, backported them.
    hasResourceTypeIncrements = !hadoopVersion.matches("(2\\.\\d+|3\\.0)\\.\\d+");
  }

  /** Returns the trimmed value of {@code name}, or the empty string. */
  protected abstract String getValue(String name);

  /** Returns the result of Hadoop's {@code Configuration.getPropertySources}. */
  protected abstract String @Nullable [] getSources(String name);

  /** Records the limits that are known, and returns them, keyed by {@link PropertyKeys}. */
  public final Map<String, String> record(AgentContext context) {
    Map<String, String> limits = new TreeMap<>();
    String scheduler = getKnownValue(SCHEDULER_CLASS, CAPACITY_SCHEDULER);
    String minimumMb = getKnownValue("yarn.scheduler.minimum-allocation-mb", "1024");
    putInteger(limits, PropertyKeys.SCHEDULER_MINIMUM_MB, minimumMb);
    if (scheduler.endsWith("FairScheduler")) {
      limits.put(PropertyKeys.SCHEDULER, "fair");
      limits.put(PropertyKeys.SCHEDULER_COUNTS_CORES, "true");
      putInteger(limits, PropertyKeys.SCHEDULER_INCREMENT_MB, getFairIncrementMb());
    } else {
      putInteger(limits, PropertyKeys.SCHEDULER_INCREMENT_MB, minimumMb);
      if (scheduler.endsWith("FifoScheduler")) {
        limits.put(PropertyKeys.SCHEDULER, "fifo");
      } else if (scheduler.endsWith("CapacityScheduler")) {
        limits.put(PropertyKeys.SCHEDULER, "capacity");
      }
      String calculator = getValue("yarn.scheduler.capacity.resource-calculator");
      if (!calculator.isEmpty()) {
        limits.put(
            PropertyKeys.SCHEDULER_COUNTS_CORES,
            Boolean.toString(calculator.endsWith("DominantResourceCalculator")));
      }
    }
    putInteger(limits, PropertyKeys.SCHEDULER_MAXIMUM_MB, getMaximum("mb", "memory-mb", "8192"));
    putInteger(
        limits, PropertyKeys.SCHEDULER_MAXIMUM_CORES, getMaximum("vcores", "cpu-vcores", "4"));
    for (Map.Entry<String, String> limit : limits.entrySet()) {
      context.setProperty(limit.getKey(), limit.getValue());
    }
    for (String name :
        new String[] {"yarn.nodemanager.vmem-check-enabled", "yarn.nodemanager.vmem-pmem-ratio"}) {
      ResourceProperties.recordScalarSetting(context, name, getValue(name));
    }
    return limits;
  }

  /** Returns the empty string if the cluster may have another value than this configuration. */
  private String getKnownValue(String name, String defaultValue) {
    String value = getValue(name);
    if (!value.isEmpty() && (!value.equals(defaultValue) || isSetExplicitly(name))) {
      return value;
    }
    // Every NodeManager that serves a shuffle sets this, and no client needs it.
    return getValue("yarn.nodemanager.aux-services").isEmpty() ? "" : defaultValue;
  }

  /** Tez copies its client's whole configuration, defaults included, programmatically. */
  private boolean isSetExplicitly(String name) {
    String[] sources = getSources(name);
    return sources != null
        && sources.length > 0
        && !sources[0].endsWith("yarn-default.xml")
        && !sources[0].startsWith("program");
  }

  private String getFairIncrementMb() {
    String value = getValue(FAIR_INCREMENT).replace(" ", "");
    if (value.isEmpty() || !hasResourceTypeIncrements) {
      return getKnownValue("yarn.scheduler.increment-allocation-mb", "1024");
    }
    String amount = value.replace("Mi", "").replace("Gi", "");
    return value.endsWith("Gi") && isInteger(amount)
        ? Long.toString(1024 * Long.parseLong(amount))
        : amount;
  }

  /** The ResourceManager lowers the configured maximum to the size of its largest node. */
  private String getMaximum(String unit, String nodeResource, String defaultValue) {
    String maximum = getKnownValue("yarn.scheduler.maximum-allocation-" + unit, defaultValue);
    String nodeSize = getValue("yarn.nodemanager.resource." + nodeResource);
    return isInteger(maximum)
            && isInteger(nodeSize)
            && Long.parseLong(nodeSize) < Long.parseLong(maximum)
        ? nodeSize
        : maximum;
  }

  private static void putInteger(Map<String, String> limits, String key, String value) {
    if (isInteger(value)) {
      limits.put(key, value);
    }
  }

  private static boolean isInteger(String value) {
    return value.matches("\\d{1,9}");
  }
}
