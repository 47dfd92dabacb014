package io.taskprof.report.rules.sizing;

import io.taskprof.profile.ClusterManager;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.analysis.usage.ContainerGroup;
import io.taskprof.report.analysis.usage.ContainerType;
import java.util.ArrayList;
import java.util.List;

/** Lists what a safe recommendation depends on, and the profiles do not record. */
final class MissingFacts {
  static final String MAXIMUM_MB = "yarn.scheduler.maximum-allocation-mb";
  static final String MAXIMUM_CORES = "yarn.scheduler.maximum-allocation-vcores";

  private MissingFacts() {}

  /** Returns the missing facts that decide which settings size {@code group}. */
  static List<String> findForSettings(ContainerGroup group) {
    List<String> facts = new ArrayList<>();
    if (group.type.isSpark()) {
      if (group.deployment.clusterManager == ClusterManager.UNKNOWN) {
        facts.add("the cluster manager");
      } else if (group.deployment.clusterManager == ClusterManager.MESOS) {
        facts.add("the size of a Mesos container");
      }
      if (group.deployment.version.isEmpty()) {
        facts.add("Spark's version");
      }
    }
    // A Tez vertex or a Spark resource profile can override the job's settings in code.
    if ((group.type != ContainerType.ENGINELESS || group.allocation.isOnYarn)
        && !group.hasPropertyInEveryJvm(PropertyKeys.RESERVED_MEMORY_MB)) {
      facts.add("the size that the job's code requested");
    }
    return facts;
  }

  static List<String> findForMemory(ContainerGroup group) {
    List<String> facts = findForSettings(group);
    if (!group.hasPropertyInEveryJvm(PropertyKeys.XMX_BYTES)) {
      facts.add("-Xmx");
    }
    if (!group.hasPropertyInEveryJvm(PropertyKeys.MAX_DIRECT_BYTES)) {
      facts.add("MaxDirectMemorySize");
    }
    if (!group.peak.hasNativeParts()) {
      facts.add("the peaks of direct and native memory");
    }
    if (group.allocation.isOnYarn
        && group.type != ContainerType.ENGINELESS
        && !group.limits.isRoundingKnown()) {
      facts.add(
          group.limits.minimumMb > 0
              ? "yarn.scheduler.increment-allocation-mb"
              : "yarn.scheduler.minimum-allocation-mb");
    }
    return facts;
  }

  /** Returns a clause such as {@code the profiles do not record -Xmx}. */
  static String describe(List<String> facts) {
    int lastIndex = facts.size() - 1;
    return "the profiles do not record "
        + String.join(", ", facts.subList(0, lastIndex))
        + (lastIndex > 0 ? " or " : "")
        + facts.get(lastIndex);
  }

  /** Returns the text that replaces a remedy's settings. */
  static String formatRemedy(List<String> facts) {
    return "no size is recommended, because " + describe(facts) + ".";
  }
}
