package io.taskprof.report.job;

import io.taskprof.profile.EngineType;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import java.util.Arrays;
import java.util.List;

/** Gives the JVMs of one machine the same host name, although Spark names it in several ways. */
final class HostNames {
  private static final List<String> LOOPBACK_NAMES =
      Arrays.asList("localhost", "127.0.0.1", "127.0.1.1", "[::1]", "[0:0:0:0:0:0:0:1]");

  private HostNames() {}

  /**
   * Returns the host name of {@code profile}, which is one of {@code jobProfiles}. Spark often
   * knows a driver by name and an executor by address, so a driver takes the name of the executors
   * on its machine, if they agree on one.
   */
  static String resolve(Profile profile, List<Profile> jobProfiles) {
    String ownName = getOwnName(profile);
    if (!isMaster(profile)
        || !profile.getProperty(PropertyKeys.ENGINE).equals(EngineType.SPARK.key)
        || getMachineName(profile).isEmpty()) {
      return ownName;
    }
    String executorName = null;
    for (Profile other : jobProfiles) {
      if (!isMaster(other) && getMachineName(other).equals(getMachineName(profile))) {
        if (executorName != null && !executorName.equals(getOwnName(other))) {
          return ownName;
        }
        executorName = getOwnName(other);
      }
    }
    return executorName == null ? ownName : executorName;
  }

  private static boolean isMaster(Profile profile) {
    return profile.getProperty(PropertyKeys.ROLE).equals("master");
  }

  private static String getOwnName(Profile profile) {
    String name = profile.getProperty(PropertyKeys.HOST);
    if (LOOPBACK_NAMES.contains(name) && !getMachineName(profile).isEmpty()) {
      return getMachineName(profile);
    }
    return name.isEmpty() ? JvmProfile.UNKNOWN_HOST : name;
  }

  /**
   * Returns the HOST of a JVM id {@code HOST-PID-SUFFIX}, or the empty string for any other id. It
   * is the option {@code host}, else YARN's name for the node, else the kernel's host name.
   */
  private static String getMachineName(Profile profile) {
    String id = profile.jvmId;
    return id.substring(0, Math.max(0, id.lastIndexOf('-', id.lastIndexOf('-') - 1)));
  }
}
