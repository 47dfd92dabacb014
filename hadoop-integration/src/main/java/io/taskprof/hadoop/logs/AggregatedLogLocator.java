package io.taskprof.hadoop.logs;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.ConverterUtils;
import org.jspecify.annotations.Nullable;

/** Finds an application's aggregated logs, or the reason why there are none. */
final class AggregatedLogLocator {
  /** How long after an application's end its logs may be incomplete, if YARN reports no status. */
  private static final long EXPECTED_AGGREGATION_MILLIS = 60_000;

  private final Configuration conf = new YarnConfiguration();
  private final ApplicationId id;
  private final Consumer<String> warnings;

  private AggregatedLogLocator(ApplicationId id, Consumer<String> warnings) {
    this.id = id;
    this.warnings = warnings;
  }

  static List<HadoopInput.Source> list(String id, Consumer<String> warnings) throws IOException {
    return new AggregatedLogLocator(parseId(id), warnings).list();
  }

  @SuppressWarnings("deprecation") // Hadoop 2.7 has no ApplicationId.fromString.
  static ApplicationId parseId(String id) {
    return ConverterUtils.toApplicationId(id);
  }

  private List<HadoopInput.Source> list() throws IOException {
    ApplicationReport report = fetchApplicationReport();
    List<HadoopInput.Source> files =
        listFiles(
            report == null
                ? UserGroupInformation.getCurrentUser().getShortUserName()
                : report.getUser());
    if (files.isEmpty() && report == null) {
      files = listFiles("*");
    }
    if (files.isEmpty()) {
      throw new IOException(explainMissingLogs(report));
    }
    if (report != null) {
      warnIfIncomplete(report);
    }
    return files;
  }

  private void warnIfIncomplete(ApplicationReport report) {
    String status = getAggregationStatus(report);
    String prefix = id + ": the logs of some nodes may be missing: ";
    if (status == null) {
      if (isRunningOrRecent(report)) {
        warnings.accept(prefix + "the application is running or ended less than a minute ago");
      }
    } else if (!status.equals("SUCCEEDED")) {
      warnings.accept(prefix + "their aggregation's status is " + status);
    }
  }

  /** Returns the name of a {@code LogAggregationStatus}, or null if YARN reports none. */
  private static @Nullable String getAggregationStatus(ApplicationReport report) {
    try {
      return Objects.toString(report.getLogAggregationStatus(), null);
    } catch (NoSuchMethodError beforeHadoop28) {
      return null;
    }
  }

  private static boolean isRunningOrRecent(ApplicationReport report) {
    return report.getFinishTime() == 0
        || System.currentTimeMillis() - report.getFinishTime() < EXPECTED_AGGREGATION_MILLIS;
  }

  /**
   * Returns null if the ResourceManager does not know the application or does not respond. The logs
   * may still exist.
   */
  private @Nullable ApplicationReport fetchApplicationReport() throws IOException {
    Configuration shortTimeoutConf = new Configuration(conf);
    shortTimeoutConf.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 3000);
    shortTimeoutConf.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 1000);
    shortTimeoutConf.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY, 0);
    shortTimeoutConf.setInt(
        CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SOCKET_TIMEOUTS_KEY, 0);
    shortTimeoutConf.setBoolean(YarnConfiguration.TIMELINE_SERVICE_ENABLED, false);
    try (YarnClient client = YarnClient.createYarnClient()) {
      client.init(shortTimeoutConf);
      client.start();
      return client.getApplicationReport(id);
    } catch (IOException | YarnException e) {
      if (HadoopErrorMessages.isMissingTicket(e)) {
        throw new IOException(e);
      }
      return null;
    }
  }

  private List<HadoopInput.Source> listFiles(String ownerPattern) throws IOException {
    List<HadoopInput.Source> files = new ArrayList<>();
    for (Path pattern : LogDirectories.list(conf, id, ownerPattern)) {
      try {
        files.addAll(RemoteFile.list(pattern, conf, warnings));
      } catch (FileNotFoundException e) {
        // At most one of these directories exists.
      }
    }
    return files;
  }

  private String explainMissingLogs(@Nullable ApplicationReport report) {
    if (!conf.getBoolean(YarnConfiguration.LOG_AGGREGATION_ENABLED, false)) {
      return "log aggregation is off (yarn.log-aggregation-enable): open report.txt among the"
          + " application master's logs, or pass the containers' log directories";
    } else if (report == null) {
      return "it has no aggregated logs, and no ResourceManager knows it: check the id and"
          + " HADOOP_CONF_DIR";
    } else if (report.getFinishTime() == 0) {
      return "its logs are not yet aggregated, because it is still running: try again when it ends";
    }
    String status = getAggregationStatus(report);
    boolean pending =
        status == null
            ? isRunningOrRecent(report)
            : status.equals("NOT_START") || status.equals("RUNNING");
    return pending
        ? "its logs are not yet aggregated: try again in a minute"
        : "its aggregated logs are gone or never arrived"
            + (status == null ? "" : ": their aggregation's status is " + status);
  }
}
