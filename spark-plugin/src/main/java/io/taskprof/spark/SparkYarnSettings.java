package io.taskprof.spark;

import io.taskprof.agent.spi.YarnSchedulerSettings;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.jspecify.annotations.Nullable;

/** YARN's site files, which Spark ships to each container, overridden by {@code spark.hadoop.*}. */
final class SparkYarnSettings extends YarnSchedulerSettings {
  private final Configuration site = new Configuration(/* loadDefaults= */ false);
  private final SparkConf conf;

  SparkYarnSettings(SparkConf conf) {
    // Spark may bundle another version of Hadoop than the cluster runs.
    super("");
    this.conf = conf;
    site.addResource("yarn-site.xml");
    site.addResource("capacity-scheduler.xml");
  }

  @Override
  protected String getValue(String name) {
    return conf.get("spark.hadoop." + name, site.get(name, "")).trim();
  }

  @Override
  protected String @Nullable [] getSources(String name) {
    return conf.contains("spark.hadoop." + name)
        ? new String[] {"SparkConf"}
        : site.getPropertySources(name);
  }
}
