package io.taskprof.profile;

/** The system that allocates an application's containers. */
public enum ClusterManager {
  YARN("yarn"),
  KUBERNETES("kubernetes"),
  /** Spark's own master and workers. */
  STANDALONE("standalone"),
  MESOS("mesos"),
  /** The tasks run in the JVM that submitted them. */
  LOCAL("local"),
  UNKNOWN("");

  /** The value of the property {@link PropertyKeys#CLUSTER_MANAGER}. */
  public final String key;

  ClusterManager(String key) {
    this.key = key;
  }

  /** Returns {@link #UNKNOWN} if {@code key} is empty or unknown. */
  public static ClusterManager fromKey(String key) {
    for (ClusterManager manager : values()) {
      if (manager.key.equals(key)) {
        return manager;
      }
    }
    return UNKNOWN;
  }
}
