package io.taskprof.hadoop.logs;

import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.logaggregation.LogAggregationUtils;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileController;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileControllerFactory;

/** Computes the directories in which this Hadoop release aggregates an application's logs. */
final class LogDirectories {
  private LogDirectories() {}

  /**
   * Returns one directory for each configured file format and directory layout.
   *
   * @param owner a user name, or a glob for one
   */
  static Set<Path> list(Configuration conf, ApplicationId id, String owner) throws IOException {
    try {
      return listForFileControllers(conf, id, owner);
    } catch (NoClassDefFoundError beforeHadoop29) {
      return Collections.singleton(getTFileDirectory(conf, id, owner));
    }
  }

  private static Set<Path> listForFileControllers(
      Configuration conf, ApplicationId id, String owner) throws IOException {
    Set<Path> directories = new LinkedHashSet<>();
    for (LogAggregationFileController controller :
        new LogAggregationFileControllerFactory(conf)
            .getConfiguredLogAggregationFileControllerList()) {
      directories.add(controller.getRemoteAppLogDir(id, owner));
      try {
        directories.add(controller.getOlderRemoteAppLogDir(id, owner));
      } catch (NoSuchMethodError beforeHadoop33) {
        // These releases have only one layout.
      }
    }
    return directories;
  }

  private static Path getTFileDirectory(Configuration conf, ApplicationId id, String owner) {
    String root =
        conf.get(
            YarnConfiguration.NM_REMOTE_APP_LOG_DIR,
            YarnConfiguration.DEFAULT_NM_REMOTE_APP_LOG_DIR);
    String suffix =
        conf.get(
            YarnConfiguration.NM_REMOTE_APP_LOG_DIR_SUFFIX,
            YarnConfiguration.DEFAULT_NM_REMOTE_APP_LOG_DIR_SUFFIX);
    return LogAggregationUtils.getRemoteAppLogDir(new Path(root), id, owner, suffix);
  }
}
