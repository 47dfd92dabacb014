package io.taskprof.hadoop.adapter;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.ResourceProperties;
import io.taskprof.agent.spi.YarnSchedulerSettings;
import io.taskprof.report.analysis.usage.SchedulerLimits;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.VersionInfo;
import org.jspecify.annotations.Nullable;

/** Records a container's size, and the settings that decide it. No other setting is recorded. */
public final class YarnResourceProperties {
  private YarnResourceProperties() {}

  /** Omits a value that is not a number, a size or a boolean. */
  public static void recordSettings(AgentContext context, Configuration conf, String... names) {
    for (String name : names) {
      ResourceProperties.recordScalarSetting(context, name, conf.getTrimmed(name, ""));
    }
  }

  /**
   * Rounds {@code requestedMb} as the scheduler does, because a container cannot read its own size.
   */
  public static void recordContainer(
      AgentContext context, Configuration conf, long requestedMb, long cores) {
    Map<String, String> limits =
        new YarnSchedulerSettings(VersionInfo.getVersion()) {
          @Override
          protected String getValue(String name) {
            return conf.getTrimmed(name, "");
          }

          @Override
          protected String @Nullable [] getSources(String name) {
            return conf.getPropertySources(name);
          }
        }.record(context);
    ResourceProperties.recordRequest(
        context,
        Long.toString(cores),
        (long) new SchedulerLimits(limits).computeGrantMb((double) requestedMb));
  }
}
