package io.taskprof.report.job;

import io.taskprof.profile.ClusterManager;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.format.Phrases;

/** The engine, its version and the cluster manager, which determine the settings that exist. */
public final class Deployment {
  public final EngineType engine;

  /** Such as {@code 3.5.9}; empty if it was not recorded. */
  public final String version;

  public final ClusterManager clusterManager;

  public Deployment(EngineType engine, String version, ClusterManager clusterManager) {
    this.engine = engine;
    this.version = version;
    this.clusterManager = clusterManager;
  }

  /** In a profile without a cluster manager, a container id identifies YARN. */
  public static Deployment of(JvmProfile jvm) {
    ClusterManager manager = ClusterManager.fromKey(jvm.getProperty(PropertyKeys.CLUSTER_MANAGER));
    boolean isInYarnContainer = jvm.getProperty(PropertyKeys.CONTAINER).startsWith("container_");
    return new Deployment(
        EngineType.fromKey(jvm.getProperty(PropertyKeys.ENGINE)),
        jvm.getProperty(PropertyKeys.ENGINE_VERSION),
        manager == ClusterManager.UNKNOWN && isInYarnContainer ? ClusterManager.YARN : manager);
  }

  /** Returns the deployment of the first JVM that has an engine, preferring a known manager. */
  public static Deployment of(Job job) {
    Deployment selected = new Deployment(EngineType.NONE, "", ClusterManager.UNKNOWN);
    for (JvmProfile jvm : job.jvms) {
      Deployment deployment = of(jvm);
      if (deployment.engine != EngineType.NONE
          && deployment.clusterManager != ClusterManager.UNKNOWN) {
        return deployment;
      }
      selected = selected.engine == EngineType.NONE ? deployment : selected;
    }
    return selected;
  }

  /** Returns false if {@link #version} is unknown. */
  public boolean isAtLeast(int major, int minor) {
    return getVersionCode() >= 100 * major + minor;
  }

  /** Returns {@code 100 * major + minor}, or 0 if {@link #version} is unknown. */
  public int getVersionCode() {
    String[] parts = version.split("\\.", -1);
    return parts.length < 2
        ? 0
        : (int) (100 * Phrases.parseDouble(parts[0]) + Phrases.parseDouble(parts[1]));
  }
}
