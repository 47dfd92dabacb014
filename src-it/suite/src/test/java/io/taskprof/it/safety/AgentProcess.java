package io.taskprof.it.safety;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import io.taskprof.jobs.safety.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a {@link Script} under the agent, in a directory with its own {@code logs} and {@code tmp}.
 */
final class AgentProcess {
  /** Steps that block until JFR is sampling. */
  static final List<String> AWAIT_JFR = awaitProfileMatch("sampler\":\"jfr");

  /** Steps that block until the agent has logged that it samples through thread dumps. */
  static final List<String> AWAIT_THREAD_DUMPS = awaitProfileMatch("come from thread dumps");

  /** Steps that block until the agent has fallen back from JFR to thread dumps. */
  static final List<String> AWAIT_FALLBACK = awaitProfileMatch("sampler\":\"jfr.*thread-dumps");

  /**
   * Steps that block until a flush has written stacks, and so return well before the next flush.
   */
  static final List<String> AWAIT_FLUSH =
      List.of(
          "wait-until",
          "logs/profile.jsonl",
          "sampler\":\"jfr.*weights",
          "wait-until",
          "logs/profile.out",
          "");

  /** Steps that use about 300 ms of CPU time. */
  static final List<String> COMPUTE = List.of("compute", "300");

  /**
   * Steps that use about 3 s of CPU time. A loaded host permits only a few thread dumps a second.
   */
  static final List<String> COMPUTE_LONG = List.of("compute", "3000");

  /** Steps that print {@code paused}, and block until the file {@code resume} exists. */
  static final List<String> PAUSE = List.of("print", "paused", "wait-until", "resume", "");

  private final Jdk jdk;
  private final Path directory;
  private final List<Object> launcher = new ArrayList<>();
  private final List<Object> flags = new ArrayList<>();
  private String options = "file=logs/profile.out";
  private String classPath = Project.JOBS_JAR.toString();
  private String mainClass = Script.class.getName();

  /** Uses the build's JDK. */
  AgentProcess(Path directory) throws IOException {
    this(Jdk.current().version(), directory);
  }

  AgentProcess(int jdk, Path directory) throws IOException {
    this.jdk = TestAssumptions.requireJdk(jdk);
    this.directory = directory;
    Files.createDirectories(directory.resolve("logs"));
    Files.createDirectories(directory.resolve("tmp"));
  }

  /** Returns steps that block until profile.jsonl contains a match of {@code regex}. */
  static List<String> awaitProfileMatch(String regex) {
    return List.of("wait-until", "logs/profile.jsonl", regex);
  }

  AgentProcess options(String options) {
    this.options = options;
    return this;
  }

  AgentProcess flags(Object... flags) {
    this.flags.addAll(List.of(flags));
    return this;
  }

  AgentProcess withMainClass(Path classes, String mainClass) {
    this.classPath += ":" + classes;
    this.mainClass = mainClass;
    return this;
  }

  /** Runs a shell script, in which {@code "$@"} is the JVM. */
  AgentProcess wrapInShell(String script) {
    launcher.addAll(List.of("bash", "-c", script, "bash"));
    return this;
  }

  /**
   * Mounts a tmpfs at {@code subdirectory} for this JVM only, and copies its files out afterwards.
   */
  AgentProcess withTmpfs(String subdirectory, String mountOptions) {
    return wrapInMountNamespace(
        "mount -t tmpfs -o %2$s none %1$s && { \"$@\"; code=$?; cp -a %1$s saved; umount %1$s; cp -a saved/. %1$s; rm -r saved; exit $code; }"
            .formatted(subdirectory, mountOptions));
  }

  /** Removes /proc/thread-self, as before Linux 3.17 and so on RHEL 6 and 7. */
  AgentProcess withoutThreadSelf() {
    return wrapInMountNamespace(
        "mkdir real && mount --rbind /proc real && mount -t tmpfs none /proc && ln -s $PWD/real/* /proc"
            + " && rm /proc/thread-self && exec \"$@\"");
  }

  AgentProcess withoutProc() {
    // The launcher finds its libraries through /proc/self/exe.
    String libraries = "$J/lib:$J/../lib:$J/../../lib:$J/lib/amd64/jli:$J/jre/lib/amd64/jli";
    return wrapInMountNamespace(
        "J='%s'; mount -t tmpfs none /proc && LD_LIBRARY_PATH=%s exec \"$@\""
            .formatted(jdk.home(), libraries));
  }

  private AgentProcess wrapInMountNamespace(String script) {
    Command probe = Command.of("bash", "-c", "unshare -rm mount -t tmpfs none tmp").in(directory);
    TestAssumptions.require(probe.run().exitCode() == 0, "private mount namespaces (unshare -rm)");
    launcher.addAll(List.of("unshare", "-rm"));
    return wrapInShell(script);
  }

  Command createCommand(Object... steps) {
    return Command.of(
            launcher,
            jdk.java(),
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + directory.resolve("tmp"))
        .with("-javaagent:" + Project.JAR + "=" + options, flags, "-cp", classPath, mainClass)
        .with(steps)
        .in(directory);
  }

  TaskResult run(Object... steps) {
    return new TaskResult(createCommand(steps).run(), directory);
  }
}
