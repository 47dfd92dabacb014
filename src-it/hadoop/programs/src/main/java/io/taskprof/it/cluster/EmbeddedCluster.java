package io.taskprof.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.LocalDirsHandlerService;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.nodemanager.ResourceView;
import org.apache.hadoop.yarn.server.nodemanager.webapp.WebServer;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.security.ApplicationACLsManager;

/**
 * {@code EmbeddedCluster DIRECTORY HOST...} starts a ResourceManager and one NodeManager per host,
 * on ephemeral ports and without web UIs. It writes the client configuration to {@code
 * DIRECTORY/conf}, then prints {@code ready}. With {@code -Dsecure=true} it also starts a KDC and
 * HDFS. {@code -Dsite.NAME=VALUE} overrides a setting.
 */
public final class EmbeddedCluster {
  private EmbeddedCluster() {}

  public static void main(String[] args) {
    try {
      start(Paths.get(args[0]), Arrays.asList(args).subList(1, args.length));
      System.out.println("ready");
    } catch (Throwable e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static void start(Path directory, List<String> hosts) throws Exception {
    DefaultMetricsSystem.setMiniClusterMode(true);
    Configuration site = new Configuration(false);
    site.addResource("cluster-site.xml");
    site.set("cluster.dir", directory.toString());
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith("site.")) {
        site.set(name.substring("site.".length()), System.getProperty(name));
      }
    }
    if (Boolean.getBoolean("secure")) {
      site.addResource("secure-site.xml");
      EmbeddedKdc.start(directory.resolve("kerberos"));
      writeSiteFiles(site, directory);
      site.set(FileSystem.FS_DEFAULT_NAME_KEY, "hdfs://" + startHdfs(directory));
    }
    writeSiteFiles(site, directory);

    ResourceManager resourceManager = startResourceManager();
    for (Map.Entry<String, String> setting : resourceManager.getConfig()) {
      if (setting.getKey().matches("yarn\\.resourcemanager\\..*address")
          && site.get(setting.getKey()) != null) {
        site.set(setting.getKey(), setting.getValue());
      }
    }
    writeSiteFiles(site, directory);

    Path hostsFile = Paths.get(System.getProperty("jdk.net.hosts.file"));
    String names = new String(Files.readAllBytes(hostsFile), UTF_8);
    for (String host : hosts) {
      // A NodeManager gets its host name by a reverse lookup, which returns the first match.
      Files.write(hostsFile, ("127.0.0.1 " + host + "\n" + names).getBytes(UTF_8));
      startNodeManager(host, directory.resolve(host));
    }
    Files.write(hostsFile, names.getBytes(UTF_8));
    while (resourceManager.getResourceScheduler().getNumClusterNodes() < hosts.size()) {
      Thread.sleep(20);
    }
  }

  /** Writes all settings to every site file, because each component loads its own file last. */
  private static void writeSiteFiles(Configuration site, Path directory) throws IOException {
    for (String name :
        Arrays.asList("core-site", "hdfs-site", "yarn-site", "mapred-site", "capacity-scheduler")) {
      try (OutputStream out = Files.newOutputStream(directory.resolve("conf/" + name + ".xml"))) {
        site.writeXml(out);
      }
    }
  }

  /** Returns the NameNode's host and port. */
  private static String startHdfs(Path directory) throws IOException {
    // The daemons require these directories, which only Hadoop's full distribution contains.
    Files.createDirectories(directory.resolve("conf/webapps/hdfs"));
    Files.createDirectories(directory.resolve("conf/webapps/datanode"));
    Configuration conf = new HdfsConfiguration();
    UserGroupInformation.setConfiguration(conf);
    NameNode.format(conf);
    NameNode nameNode = new NameNode(conf);
    conf.set(FileSystem.FS_DEFAULT_NAME_KEY, "hdfs://" + nameNode.getHostAndPort());
    DataNode.createDataNode(null, conf);
    nameNode.getRpcServer().setPermission("/", FsPermission.getDirDefault());
    return nameNode.getHostAndPort();
  }

  private static ResourceManager startResourceManager() {
    ResourceManager manager =
        new ResourceManager() {
          @Override
          protected void startWepApp() {}
        };
    manager.init(new YarnConfiguration());
    manager.start();
    return manager;
  }

  private static void startNodeManager(String host, Path localDir) {
    Configuration conf = new YarnConfiguration();
    conf.set(YarnConfiguration.NM_ADDRESS, host + ":0");
    conf.set(YarnConfiguration.NM_LOCAL_DIRS, localDir.toString());
    NodeManager manager =
        new NodeManager() {
          @Override
          protected WebServer createWebServer(
              Context context,
              ResourceView resources,
              ApplicationACLsManager acls,
              LocalDirsHandlerService dirs) {
            return new WebServer(context, resources, acls, dirs) {
              @Override
              protected void serviceStart() {}
            };
          }
        };
    manager.init(conf);
    manager.start();
  }
}
