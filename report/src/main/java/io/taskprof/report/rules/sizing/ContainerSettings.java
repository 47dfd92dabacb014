package io.taskprof.report.rules.sizing;

import io.taskprof.profile.ClusterManager;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.analysis.usage.ContainerGroup;
import io.taskprof.report.analysis.usage.ContainerType;
import io.taskprof.report.analysis.usage.SparkMemoryRequest;
import io.taskprof.report.format.UnitFormat;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Converts a size to the command-line options that give it to a group's containers. */
final class ContainerSettings {
  private final ContainerGroup group;
  private final ContainerType type;

  /** Null unless a cluster manager allocates {@link #group} for Spark. */
  final @Nullable SparkMemoryRequest sparkRequest;

  ContainerSettings(ContainerGroup group) {
    this.group = group;
    type = group.type;
    sparkRequest =
        type.isSpark()
            ? new SparkMemoryRequest(
                group.deployment,
                type == ContainerType.EXECUTOR,
                group.containers.get(0).jvm.properties)
            : null;
  }

  /**
   * @param containerMb ignored if the cluster manager accounts only for the heap
   * @param newDirectLimitMb a new {@code MaxDirectMemorySize}, or 0 to keep the current one
   */
  String formatMemory(long containerMb, long heapMb, long newDirectLimitMb) {
    // Spark's JVM options are a separate setting, whereas Hadoop's are replaced with -Xmx.
    boolean isSpark = group.deployment.engine == EngineType.SPARK;
    long directLimitMb =
        newDirectLimitMb > 0 || isSpark
            ? newDirectLimitMb
            : (long) Math.ceil(group.getMaxPropertyMb(PropertyKeys.MAX_DIRECT_BYTES));
    String directOption = directLimitMb > 0 ? "-XX:MaxDirectMemorySize=" + directLimitMb + "m" : "";
    String jvmOptions = ("-Xmx" + heapMb + "m " + directOption).trim();
    String text;
    if (isSpark) {
      text = formatSparkMemory(containerMb, heapMb, directOption);
    } else if (type == ContainerType.ENGINELESS) {
      text = "`" + jvmOptions + "`";
    } else {
      // Both are needed even if one is unchanged, because Hadoop derives each from the other.
      String memoryKey = selectKey(selectKey(type.memoryKey, "memory"), "memory-mb");
      text =
          "`"
              + type.formatOption(memoryKey, Long.toString(containerMb))
              + " "
              + type.formatOption(type.heapKey, jvmOptions)
              + "`";
    }
    if (type == ContainerType.ENGINELESS && group.allocation.limitMb > 0) {
      text += ", in a memory limit of " + containerMb + " MB";
    }
    return group.getMaxPropertyMb(PropertyKeys.XMS_BYTES) > heapMb
        ? text + ", and lower -Xms to " + heapMb + "m, or the JVM does not start"
        : text;
  }

  /** A driver in client or local mode has no {@link #sparkRequest}, but the same heap setting. */
  private String formatSparkMemory(long containerMb, long heapMb, String directOption) {
    ContainerType role = type == ContainerType.EXECUTOR ? type : ContainerType.DRIVER;
    StringJoiner options = new StringJoiner(" ", "`", "`").setEmptyValue("");
    boolean isHeapChanged = heapMb != (long) group.xmxMb;
    if (isHeapChanged) {
      options.add(role.formatOption(role.heapKey, heapMb + "m"));
    }
    if (sparkRequest != null && sparkRequest.hasOverhead) {
      long overheadMb = containerMb - heapMb - sparkRequest.addedMb;
      boolean followsHeap = isHeapChanged && group.allocation.getSetting(role.memoryKey).isEmpty();
      if (overheadMb != sparkRequest.overheadMb || followsHeap) {
        options.add(role.formatOption(role.memoryKey, overheadMb + "m"));
      }
    }
    if (directOption.isEmpty()) {
      return options.toString();
    }
    return options
        + (options.length() > 0 ? ", and add `" : "add `")
        + directOption
        + "` to "
        + (role == ContainerType.EXECUTOR ? "spark.executor" : "spark.driver")
        + ".extraJavaOptions";
  }

  /** Whether a pod's CPU request is set apart from the cores that Spark divides into slots. */
  boolean hasPodRequest() {
    return group.deployment.clusterManager == ClusterManager.KUBERNETES
        && (type == ContainerType.EXECUTOR || group.deployment.isAtLeast(3, 0))
        && !group.allocation.getSetting(type.overridePrefix + "request.cores").isEmpty();
  }

  String formatCores(long cores) {
    if (type == ContainerType.ENGINELESS) {
      return "a CPU quota of " + UnitFormat.formatCount(cores, "core");
    }
    String key =
        hasPodRequest()
            ? type.overridePrefix + "request.cores"
            : selectKey(type.coresKey, "vcores");
    return "`" + type.formatOption(key, Long.toString(cores)) + "`";
  }

  /** Returns the key of YARN's resource type {@code resource} if it is set, else {@code key}. */
  private String selectKey(String key, String resource) {
    String override = type.overridePrefix + resource;
    return group.allocation.getSetting(override).isEmpty() ? key : override;
  }
}
