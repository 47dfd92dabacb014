package io.taskprof.it.spark;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Polling;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A master and a worker of two cores, each in its own JVM, as Spark's scripts start them. */
public final class StandaloneCluster implements AutoCloseable {
  private static final Pattern URL = Pattern.compile("spark://127.0.0.1:\\d+(?=\\s)");

  private final List<Command.Running> daemons = new ArrayList<>();

  /** Starts the daemons from the Spark home of {@code submit}, and sets its {@code --master}. */
  public SparkSubmitCommand startFor(SparkSubmitCommand submit) throws IOException {
    Command.Running master = startDaemon(submit, "master.Master");
    Polling.waitUntil(
        "the master has logged its URL",
        () -> !master.process().isAlive() || !readUrls(master).isEmpty());
    if (!master.process().isAlive()) {
      throw new IllegalStateException(Files.readString(master.stderr()));
    }
    String url = readUrls(master).get(0);
    startDaemon(submit, "worker.Worker", "--cores", 2, "--memory", "2g", url);
    return submit.with("--master", url);
  }

  /** Waits until no executor runs. */
  public void awaitExecutorExit() {
    Polling.waitUntil(
        "all executors have exited",
        () -> daemons.stream().allMatch(daemon -> daemon.process().children().findAny().isEmpty()));
  }

  private Command.Running startDaemon(SparkSubmitCommand submit, String main, Object... arguments) {
    Command.Running daemon =
        submit
            .createSparkClassCommand(
                "org.apache.spark.deploy." + main,
                "--host",
                "127.0.0.1",
                "--port",
                0,
                "--webui-port",
                0,
                List.of(arguments))
            .start();
    daemons.add(daemon);
    return daemon;
  }

  private static List<String> readUrls(Command.Running master) throws IOException {
    return URL.matcher(Files.readString(master.stderr()))
        .results()
        .map(MatchResult::group)
        .toList();
  }

  @Override
  public void close() {
    daemons.forEach(Command.Running::close);
  }
}
