package io.taskprof.it.yarn;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Polling;
import io.taskprof.it.launch.Project;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A ResourceManager and two NodeManagers of 4 GB each, which fork real containers. Every JVM of the
 * cluster, including clients and containers, listens only on loopback, and halts within a second
 * after this JVM exits or is killed.
 */
public final class YarnCluster implements AutoCloseable {
  public static final List<String> HOSTS = List.of("node1", "node2");

  private static final Map<HadoopRelease, YarnCluster> SHARED = new EnumMap<>(HadoopRelease.class);
  private static final Pattern APPLICATION_ID = Pattern.compile("application_\\d+_\\d+");

  private final Jdk jdk;
  private final Path directory;
  private final FileChannel lease;
  private final Command.Running daemons;

  private YarnCluster(
      HadoopRelease release, Path directory, List<String> hosts, boolean secure, String... settings)
      throws IOException {
    jdk = TestAssumptions.requireJdk(release.javaVersion);
    this.directory = directory;
    createFiles(release, hosts);
    lease =
        FileChannel.open(
            directory.resolve("lease"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    lease.lock();
    daemons =
        createJavaCommand(List.of(HadoopRelease.PROGRAMS_JAR))
            .with("-Xmx768m", "-Dlog.file=" + directory.resolve("daemons.log"), "-Dlog.to=file")
            .with(
                "-Dsecure=" + secure,
                "-Dsite.yarn.log-aggregation.file-formats=" + release.logFormat)
            .with(Stream.of(settings).map(setting -> "-Dsite." + setting).toList())
            .with("io.taskprof.it.cluster.EmbeddedCluster", directory, hosts)
            .start();
    daemons.awaitOutput("ready");
  }

  /** Returns this JVM's shared cluster of {@code release}. The caller must not close it. */
  public static synchronized YarnCluster getShared(HadoopRelease release) {
    return SHARED.computeIfAbsent(
        release,
        _ -> {
          YarnCluster yarn =
              start(release, Project.ROOT.resolve("src-it/suite/target/" + release.module));
          Runtime.getRuntime().addShutdownHook(new Thread(yarn::close));
          return yarn;
        });
  }

  /**
   * Starts a cluster that the caller must close. Empties {@code directory}, which then receives all
   * its files.
   *
   * @param settings site settings to override, as {@code name=value}
   */
  public static YarnCluster start(HadoopRelease release, Path directory, String... settings) {
    return start(release, directory, HOSTS, settings);
  }

  /** Like the other overload, with one NodeManager for each of {@code hosts}. */
  public static YarnCluster start(
      HadoopRelease release, Path directory, List<String> hosts, String... settings) {
    return start(release, directory, hosts, false, settings);
  }

  /**
   * Starts a cluster with HDFS and Kerberos. A client's {@code KRB5CCNAME} must name the ticket
   * cache {@code owner}, {@code other} or {@code expired} in {@code kerberos/}.
   */
  public static YarnCluster startSecure(HadoopRelease release, Path directory) {
    return start(release, directory, HOSTS, true);
  }

  private static YarnCluster start(
      HadoopRelease release,
      Path directory,
      List<String> hosts,
      boolean secure,
      String... settings) {
    try {
      return new YarnCluster(release, directory.toAbsolutePath(), hosts, secure, settings);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void createFiles(HadoopRelease release, List<String> hosts) throws IOException {
    if (Files.exists(directory)) {
      try (Stream<Path> oldFiles = Files.walk(directory)) {
        oldFiles.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    }
    Files.createDirectories(getConfDirectory());
    Files.copy(
        HadoopRelease.MODULES.resolve("log4j.properties"),
        getConfDirectory().resolve("log4j.properties"));
    Path lib = Files.createDirectory(directory.resolve("lib"));
    for (Path jar : HadoopRelease.readJars(release.module)) {
      Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar);
    }
    // A copy, so that a concurrent build cannot replace the jar while containers start.
    Files.copy(
        HadoopRelease.MODULES.resolve("confinement/target/confinement.jar"),
        directory.resolve("confinement.jar"));
    Stream<String> names =
        Stream.concat(
            Stream.of("localhost", InetAddress.getLocalHost().getHostName()), hosts.stream());
    Files.write(directory.resolve("hosts"), names.map(name -> "127.0.0.1 " + name).toList());
  }

  public Jdk getJdk() {
    return jdk;
  }

  public Path getDirectory() {
    return directory;
  }

  /** Returns the value of {@code HADOOP_CONF_DIR}. Clients also need it on their class path. */
  public Path getConfDirectory() {
    return directory.resolve("conf");
  }

  /** The daemons' JVM. The containers are its descendants. */
  public ProcessHandle getProcess() {
    return daemons.process().toHandle();
  }

  /** Adds the environment of a client of this cluster to {@code command}, which may use any JDK. */
  public Command applyClientEnvironment(Command command) {
    return command
        .env("JAVA_HOME", jdk.home())
        .env("HADOOP_HOME", directory)
        .env("HADOOP_CONF_DIR", getConfDirectory())
        .env(
            "JAVA_TOOL_OPTIONS",
            String.join(
                " ",
                "-javaagent:"
                    + directory.resolve("confinement.jar")
                    + "="
                    + directory.resolve("lease"),
                "-Djdk.net.hosts.file=" + directory.resolve("hosts"),
                "-Djava.security.krb5.conf=" + directory.resolve("kerberos/krb5.conf"),
                "-Djava.net.preferIPv4Stack=true"));
  }

  /** Returns a client JVM with Hadoop and {@code jars} on its class path, without a main class. */
  public Command createJavaCommand(List<Path> jars) {
    Stream<Path> classPath =
        Stream.concat(Stream.of(getConfDirectory(), directory.resolve("lib/*")), jars.stream());
    return applyClientEnvironment(Command.of(jdk.java()))
        .with("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dhistory.address=")
        .with(
            jdk.version() > 8 ? List.of("--add-opens=java.base/java.lang=ALL-UNNAMED") : List.of())
        .with("-cp", String.join(File.pathSeparator, classPath.map(Path::toString).toList()));
  }

  /** Returns the equivalent of {@code hadoop jar}. */
  public Command createHadoopJarCommand(Object... arguments) {
    return createJavaCommand(List.of()).with("org.apache.hadoop.util.RunJar").with(arguments);
  }

  /** Returns the equivalent of {@code yarn logs}. */
  public Command createYarnLogsCommand(Object... arguments) {
    return createJavaCommand(List.of())
        .with("org.apache.hadoop.yarn.client.cli.LogsCLI")
        .with(arguments);
  }

  /** Returns the equivalent of {@code yarn application}. */
  public Command createYarnApplicationCommand(Object... arguments) {
    return createJavaCommand(List.of())
        .with("org.apache.hadoop.yarn.client.cli.ApplicationCLI", "application")
        .with(arguments);
  }

  /** Returns the first application id in the output of {@code client}. */
  public static String parseApplicationId(Command.Result client) {
    return parseApplicationId(client.stderr() + client.stdout());
  }

  public static String parseApplicationId(String output) {
    Matcher id = APPLICATION_ID.matcher(output);
    if (!id.find()) {
      throw new IllegalStateException("no application id in " + output);
    }
    return id.group();
  }

  /** Waits until the application's containers have exited, and returns their log directory. */
  public Path awaitLogs(String applicationId) {
    Polling.waitUntil(
        "the containers of " + applicationId + " have exited",
        () ->
            getProcess()
                .descendants()
                .noneMatch(descendant ->
                    descendant.info().commandLine().orElse("").contains(applicationId)));
    return directory.resolve("logs").resolve(applicationId);
  }

  /** Returns the files called {@code name} under {@code logs}, in the order of their containers. */
  public static List<Path> findFiles(Path logs, String name) throws IOException {
    try (Stream<Path> paths = Files.walk(logs)) {
      return paths.filter(file -> file.endsWith(name)).sorted().toList();
    }
  }

  /**
   * Returns the file called {@code name} under {@code logs}. Throws unless there is exactly one.
   */
  public static Path findOnlyFile(Path logs, String name) throws IOException {
    List<Path> found = findFiles(logs, name);
    if (found.size() != 1) {
      throw new IllegalStateException("expected one " + name + " in " + logs + ", found " + found);
    }
    return found.get(0);
  }

  @Override
  public void close() {
    daemons.close();
    daemons.process().onExit().join();
    try {
      lease.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
