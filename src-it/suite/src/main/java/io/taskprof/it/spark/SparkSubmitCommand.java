package io.taskprof.it.spark;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Polling;
import io.taskprof.it.launch.Project;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Builds a {@code spark-submit} command whose working directory contains {@code taskprof.jar}. All
 * its JVMs listen only on loopback, and no driver has a web UI.
 */
public final class SparkSubmitCommand {
  public static final String JOB_PACKAGE = "io.taskprof.jobs.spark.";

  /** On a machine with few cores, C2 compilation costs short jobs more than it saves. */
  private static final String FAST_START_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private final Path directory;
  private final Path home;
  private final Map<String, Object> environment = new HashMap<>();
  private final List<Object> options = new ArrayList<>();
  private int javaVersion;
  private UnaryOperator<Command> client = UnaryOperator.identity();

  /** Prepares to run a release in an empty directory. */
  public SparkSubmitCommand(SparkRelease release, Path directory) throws IOException {
    this(directory.resolve("spark-home"), release.javaVersion, directory);
    release.install(home);
    environment.put("SPARK_SCALA_VERSION", release.scalaVersion);
  }

  /** Prepares to run the Spark that is installed at {@code home}, on that JDK. */
  public SparkSubmitCommand(Path home, int javaVersion, Path directory) throws IOException {
    this.javaVersion = javaVersion;
    this.home = home;
    this.directory = Files.createDirectories(directory);
    Files.copy(Project.JAR, directory.resolve("taskprof.jar"));
    environment.put("SPARK_HOME", home);
    environment.put("SPARK_CONF_DIR", SparkRelease.MODULES.resolve("conf"));
    environment.put("SPARK_LOCAL_IP", "127.0.0.1");
    environment.put(
        "SPARK_DAEMON_JAVA_OPTS", FAST_START_OPTIONS + " -Dspark.master.rest.enabled=false");
    conf("spark.ui.enabled=false", "spark.driver.memory=600m", "spark.executor.memory=600m");
    conf("spark.sql.shuffle.partitions=4");
    conf("spark.driver.defaultJavaOptions=" + FAST_START_OPTIONS);
    conf("spark.executor.defaultJavaOptions=" + FAST_START_OPTIONS);
  }

  /** Creates an empty directory, which remains with its logs until the next clean build. */
  public static Path createWorkDirectory() {
    try {
      return Files.createTempDirectory(Project.ROOT.resolve("src-it/suite/target"), "spark");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One JVM, in which a task may fail once. */
  public SparkSubmitCommand local(int threads) {
    return with("--master", "local[" + threads + ",2]");
  }

  /** Spark's own master and workers, within the driver's JVM. Each worker forks an executor. */
  public SparkSubmitCommand standalone(int workerCount, int coresPerWorker) {
    return with("--master", "local-cluster[" + workerCount + "," + coresPerWorker + ",600]");
  }

  /** Like {@link #standalone}, with one executor of two cores and 3 GB, for real workloads. */
  public SparkSubmitCommand withLargeExecutor() {
    return with("--master", "local-cluster[1,2,3072]")
        .conf("spark.executor.memory=3g", "spark.driver.memory=2g");
  }

  /**
   * Two executors of two cores, on the cluster's JDK. The deploy mode is {@code client} or {@code
   * cluster}.
   */
  public SparkSubmitCommand yarn(YarnCluster yarn, String deployMode) {
    client = yarn::applyClientEnvironment;
    javaVersion = yarn.getJdk().version();
    return with("--master", "yarn", "--deploy-mode", deployMode)
        .conf("spark.yarn.jars=local:" + home.resolve("jars/*"))
        .conf("spark.yarn.populateHadoopClasspath=false")
        .conf("spark.yarn.stagingDir=" + directory.resolve("staging").toUri())
        .conf("spark.yarn.maxAppAttempts=1", "spark.yarn.report.interval=200ms")
        .conf("spark.yarn.am.defaultJavaOptions=" + FAST_START_OPTIONS)
        .conf("spark.yarn.appMasterEnv.SPARK_LOCAL_IP=127.0.0.1")
        .conf("spark.executorEnv.SPARK_LOCAL_IP=127.0.0.1")
        .conf("spark.executor.instances=2", "spark.executor.cores=2");
  }

  /** The JDK of the driver and, except on YARN, of the executors. */
  public SparkSubmitCommand onJdk(int javaVersion) {
    this.javaVersion = javaVersion;
    return this;
  }

  /** Removes the flags that shorten start-up, so that the JVMs use their default JIT and GC. */
  public SparkSubmitCommand withoutJvmFlags() {
    return conf("spark.driver.defaultJavaOptions=", "spark.executor.defaultJavaOptions=");
  }

  public SparkSubmitCommand env(String name, Object value) {
    environment.put(name, value);
    return this;
  }

  /** Applies {@code file} in the project's {@code conf} directory. */
  public SparkSubmitCommand properties(String file) {
    return with("--properties-file", Project.ROOT.resolve("conf").resolve(file));
  }

  /** Adds settings, each as {@code name=value}. Later values override earlier ones. */
  public SparkSubmitCommand conf(String... settings) {
    Stream.of(settings).forEach(setting -> with("--conf", setting));
    return this;
  }

  /** Adds options of {@code spark-submit}; a collection is expanded to its elements. */
  public SparkSubmitCommand with(Object... arguments) {
    options.addAll(List.of(arguments));
    return this;
  }

  /** Runs a class of {@code io.taskprof.jobs.spark}. */
  public Command createJob(String simpleName, Object... arguments) {
    return createApplication("--class", JOB_PACKAGE + simpleName, SparkRelease.JOBS_JAR)
        .with(arguments);
  }

  public Command createApplication(Object... arguments) {
    return createSparkClassCommand(
        "org.apache.spark.deploy.SparkSubmit", options, List.of(arguments));
  }

  /** Waits until no JVM of this Spark home runs. An executor may exit after its driver. */
  public void awaitExecutorExit() {
    Polling.waitUntil(
        "all executors have exited",
        () ->
            ProcessHandle.allProcesses()
                .noneMatch(
                    process -> process.info().commandLine().orElse("").contains(home.toString())));
  }

  /** Gets the command for a main class from Spark's launcher, as {@code bin/spark-class} does. */
  Command createSparkClassCommand(Object... arguments) {
    Jdk jdk = TestAssumptions.requireJdk(javaVersion);
    String launcherOutput =
        applyEnvironment(
                jdk, jdk.java("-cp", home.resolve("jars/*"), "org.apache.spark.launcher.Main"))
            .with(arguments)
            .readStdout();
    List<String> command =
        Stream.of(launcherOutput.split("\0\n?")).filter(argument -> !argument.isEmpty()).toList();
    return applyEnvironment(jdk, Command.of(command));
  }

  private Command applyEnvironment(Jdk jdk, Command command) {
    client.apply(command).in(directory).env("JAVA_HOME", jdk.home());
    environment.forEach(command::env);
    return command;
  }
}
