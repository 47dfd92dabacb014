package io.taskprof.spark;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.jspecify.annotations.Nullable;

/** Distinguishes the task and stage ids of an application's YARN attempts. */
final class YarnAttempt {
  /** Hadoop's {@code ContainerId}: [epoch,] cluster timestamp, application, attempt, container. */
  private static final Pattern CONTAINER_ID =
      Pattern.compile("container_(?:e\\d+_)?\\d+_\\d+_0*([1-9]\\d*)_\\d+");

  private YarnAttempt() {}

  /**
   * Returns {@code N:} in attempt N > 1 in cluster mode, whose new driver counts from 0 again, and
   * otherwise the empty string. In client mode one driver outlives all attempts.
   */
  static String getIdPrefix(SparkConf conf, @Nullable String containerId) {
    Matcher id = CONTAINER_ID.matcher(containerId == null ? "" : containerId);
    boolean hasNewDriver =
        SparkResourceRequest.isYarn(conf)
            && conf.get("spark.submit.deployMode", "").equals("cluster")
            && id.matches()
            && !id.group(1).equals("1");
    return hasNewDriver ? id.group(1) + ":" : "";
  }
}
