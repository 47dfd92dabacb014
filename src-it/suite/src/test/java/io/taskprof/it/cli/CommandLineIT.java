package io.taskprof.it.cli;

import static io.taskprof.it.output.CollapsedOutput.sumWeights;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Command.Result;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.profile.format.ProfileFormat;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged jar's {@code report} and {@code stacks} in a separate process. */
class CommandLineIT {
  private static final long START_MILLIS = 1_700_000_000_000L;

  @TempDir static Path directory;
  private static Path logs;

  @BeforeAll
  static void writeProfiles() throws IOException {
    logs = directory.resolve("job logs");
    for (String host : List.of("node-1", "节点-2")) {
      Path container =
          Files.createDirectories(logs.resolve("container_" + host.charAt(host.length() - 1)));
      Files.write(container.resolve("profile.jsonl"), createProfile(host, 1));
    }
  }

  @Test
  void stacksOfRecordedProfileSumToReportTotals() throws IOException {
    Path recorded = directory.resolve("recorded");
    Jdk.current()
        .java(
            "-javaagent:" + Project.JAR + "=file=" + recorded.resolve("profile.out"),
            "-jar",
            Project.JAR,
            "report",
            logs)
        .run()
        .requireSuccess();

    JsonNode report = Command.taskprof("report", recorded, "--format", "json").readJson();
    assertThat(report.at("/jvms/0/facts").has(PropertyKeys.ERRORS)).isFalse();
    assertThat(report.at("/attempts/0/stage").asText()).isEqualTo("io.taskprof.cli.Main");
    double seconds =
        report.at("/totals/userSeconds").asDouble() + report.at("/totals/systemSeconds").asDouble();
    long micros = sumWeights(Command.taskprof("stacks", recorded).readStdout());
    assertThat(micros / 1e6).isPositive().isCloseTo(seconds, within(1e-5));
  }

  @Test
  void jsonHasDocumentedMembersAndCountsDuplicateProfilesOnce() throws IOException {
    JsonNode report =
        Command.taskprof(
                "report", logs, logs.resolve("container_1/profile.jsonl"), "--format", "json")
            .readJson();

    assertThat(report.get("version").asInt()).isEqualTo(1);
    assertThat(report.at("/totals/userSeconds").asDouble()).isEqualTo(16);
    assertThat(report.at("/totals/systemSeconds").asDouble()).isEqualTo(4);
    assertThat(report.get("findings").isArray()).isTrue();
    assertThat(report.get("attempts")).hasSize(2);
    assertThat(
            Stream.of(
                    "id", "stage", "host", "outcome", "wallSeconds", "userSeconds", "systemSeconds")
                .map(member -> report.at("/attempts/1/" + member).asText()))
        .containsExactly("on 节点-2", "map", "节点-2", "succeeded", "10.0", "6.0", "2.0");
  }

  @Test
  void sinceAndUntilRestrictTimeRange() throws IOException {
    JsonNode report =
        Command.taskprof(
                "report",
                logs,
                "--format",
                "json",
                "--since",
                "2023-11-14T22:13:21Z",
                "--until",
                START_MILLIS + 6000)
            .readJson();
    assertThat(report.at("/totals/userSeconds").asDouble()).isEqualTo(8);
    assertFailsWithOneLine(
        Command.taskprof("report", logs, "--since", "2024-01-01"),
        "the profiles range from 2023-11-14T22:13:20Z");
  }

  @Test
  void stacksAppliesKindAndFilters() {
    assertThat(
            Command.taskprof("stacks", logs, "--kind", "user", "--stage", "map", "--host", "node-1")
                .readStdout())
        .isEqualTo("app.Größe.run;app.Step.m0 4000000\n[unsampled] 2000000\n");
    assertFailsWithOneLine(
        Command.taskprof("stacks", logs, "--stage", "mpa"),
        "no stage 'mpa' in these profiles; they have map");
  }

  @Test
  void readsYarnLogsFromAPipeAndWritesUtf8InAnyLocaleOnJava8() throws IOException {
    String profile = new String(createProfile("节点-2", 1), StandardCharsets.UTF_8);
    Path saved =
        Files.writeString(
            directory.resolve("saved"),
            "Container: c on n\nLogType:p\nLogLength:%d\nLogContents:\n%s\nEnd of LogType:p\n"
                .formatted(createProfile("节点-2", 1).length, profile));
    Result result =
        Command.of(
                "bash",
                "-c",
                "cat \"$0\" | gzip | \"$1\" -jar \"$2\" report -",
                saved,
                TestAssumptions.requireJdk(8).java(),
                Project.JAR)
            .env("LC_ALL", "C")
            .run()
            .requireSuccess();
    assertThat(result.stdout()).contains("on 节点-2", "app.Größe.run");
    assertThat(result.stderr()).doesNotContain("warning");
  }

  @Test
  void acceptsNonAsciiPathsAndInfersFormatFromOutputName() {
    // The shell creates the name, because this JVM's locale may be unable to encode it.
    String script =
        "d=$'\\xe6\\x97\\xa5 \\xd0\\xb6'; cp -r \"$0\" \"$d\" && \"$1\" -jar \"$2\" report \"$d\" -o \"$d/r.json\" && cat \"$d/r.json\"; rm -r \"$d\"";
    assertThat(
            Command.of("bash", "-c", script, logs, Jdk.current().java(), Project.JAR)
                .in(directory)
                .env("LC_ALL", "C.UTF-8")
                .run()
                .stdout())
        .startsWith("{")
        .contains("\"node-1\"");
  }

  @Test
  void brokenPipeSucceedsAndFullDiskFails() throws IOException {
    Path large = Files.write(directory.resolve("large"), createProfile("node-1", 20_000));
    Result result =
        Command.of(
                "bash",
                "-o",
                "pipefail",
                "-c",
                "\"$0\" -jar \"$1\" stacks \"$2\" | head -1",
                Jdk.current().java(),
                Project.JAR,
                large)
            .env("LC_ALL", "C")
            .run()
            .requireSuccess();
    assertThat(getErrorLines(result)).isEmpty();
    assertFailsWithOneLine(
        Command.taskprof("report", logs, "-o", "/dev/full"), "cannot write /dev/full");
  }

  @Test
  void invalidArgumentPrintsOneErrorLine() throws IOException {
    assertFailsWithOneLine(
        Command.taskprof("report", logs, directory.resolve("typo")),
        "typo: no such file or directory");
    assertFailsWithOneLine(
        Command.taskprof("report", Files.createDirectory(directory.resolve("empty"))),
        "empty contains no files");
    assertFailsWithOneLine(Command.taskprof("stacks", logs, "--kind", "heap"), "but was 'heap'");
    assertFailsWithOneLine(
        Command.taskprof("report", "application_1700000000000_0042"), "hadoop jar taskprof.jar");
  }

  @Test
  void closedStdoutIsAnError() {
    assertFailsWithOneLine(
        createShellCommand("taskprof report \"$1\" >&-", logs), "cannot write to stdout");
  }

  @Test
  void refusesToOverwriteTheFileOnStdin() throws IOException {
    Path saved = Files.writeString(directory.resolve("stdin.txt"), "no signature");
    assertFailsWithOneLine(
        createShellCommand("taskprof report - -o \"$1\" < \"$1\"", saved),
        "it is the input on stdin");
    assertThat(saved).hasContent("no signature");
  }

  @Test
  void existingOutputSurvivesAWriteThatFailsMidway() throws IOException {
    Path subdirectory = Files.createDirectory(directory.resolve("size-limit"));
    Path output = Files.writeString(subdirectory.resolve("job.html"), "previous");
    assertFailsWithOneLine(
        createShellCommand("ulimit -f 40; taskprof report \"$1\" -o \"$2\"", logs, output),
        "cannot write " + output);
    assertThat(output).hasContent("previous");
    assertThat(subdirectory.toFile().list()).containsExactly("job.html");
  }

  @Test
  void readsNestedArchivesFromStdinOnJava8() throws IOException {
    Path subdirectory = Files.createDirectory(directory.resolve("archives"));
    String script =
        """
        cp -r "$1" logs && gzip logs/container_1/profile.jsonl
        "$2" cfM logs/second.zip -C logs container_2 && rm -r logs/container_2
        tar cz logs | "$3" -jar "$JAR" report - --format json
        """;
    Path jarTool = Path.of(System.getProperty("java.home"), "bin", "jar");
    JsonNode report =
        createShellCommand(script, logs, jarTool, TestAssumptions.requireJdk(8).java())
            .in(subdirectory)
            .readJson();
    assertThat(report.at("/totals/userSeconds").asDouble()).isEqualTo(16);
    assertThat(report.get("attempts")).hasSize(2);
  }

  @Test
  void readsARecordingFromAnArchiveAsFromAFileAndLeavesNoTemporaryFile() throws IOException {
    Path subdirectory = Files.createDirectory(directory.resolve("recording"));
    Path temporary = Files.createDirectory(subdirectory.resolve("tmp"));
    Path recording = subdirectory.resolve("app.jfr");
    Jdk.current()
        .java("-XX:StartFlightRecording=settings=profile,filename=" + recording)
        .with("-jar", Project.JAR, "report", logs)
        .run()
        .requireSuccess();
    JsonNode expected = Command.taskprof("report", recording, "--format", "json").readJson();

    String script =
        """
        gzip app.jfr
        tar c app.jfr.gz | "$JAVA" -Djava.io.tmpdir=tmp -jar "$JAR" report - --format json
        """;
    assertThat(expected.get("jvms")).hasSize(1);
    assertThat(createShellCommand(script).in(subdirectory).readJson()).isEqualTo(expected);
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void helpHasExamples() {
    assertThat(Command.taskprof("--help").readStdout()).contains("report", "stacks", "Examples:");
    assertThat(Command.taskprof("stacks", "--help").readStdout())
        .contains("--phase", "flamegraph.pl > cpu.svg");
  }

  /** Returns a command for {@code script}, which can use JAVA, JAR and the function taskprof. */
  private static Command createShellCommand(String script, Object... arguments) {
    String function = "taskprof() { \"$JAVA\" -jar \"$JAR\" \"$@\"; }\n";
    return Command.of("bash", "-e", "-c", function + script, "bash")
        .with(arguments)
        .env("JAVA", Jdk.current().java())
        .env("JAR", Project.JAR);
  }

  private static void assertFailsWithOneLine(Command command, String cause) {
    Result result = command.run();
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.stdout()).isEmpty();
    assertThat(getErrorLines(result))
        .singleElement()
        .asString()
        .startsWith("taskprof: ")
        .contains(cause);
  }

  /** Excludes progress lines, which any command may print on a loaded machine. */
  private static List<String> getErrorLines(Result result) {
    return result.stderr().lines().filter(line -> !line.startsWith("taskprof: reading")).toList();
  }

  /**
   * Returns a profile of 10 s with 8 s of user time, 6 s of it in the attempt and 4 s in stacks.
   */
  private static byte[] createProfile(String host, int methodCount) {
    ProfileBuilder profile =
        new ProfileBuilder("jvm on " + host, START_MILLIS).setProperty(PropertyKeys.HOST, host);
    Counters task = Counters.ofCpu(6_000_000_000L, 2_000_000_000L);
    profile.putAttempt(
        TaskAttempt.builder("on " + host, "map")
            .outcome(Outcome.SUCCEEDED)
            .time(START_MILLIS, 10_000_000_000L)
            .counters(task)
            .build());
    profile.addSnapshot(
        new CounterSnapshot(
            START_MILLIS + 10_000,
            Counters.ofCpu(8_000_000_000L, 2_000_000_000L),
            Counters.NONE,
            Map.of(ThreadKind.TASK, task),
            Map.of()));
    WeightedStacks.Builder weights = new WeightedStacks.Builder();
    for (int i = 0; i < methodCount; i++) {
      weights.add(CallStack.of("app.Größe.run", "app.Step.m" + i), 4e6 / methodCount, 1);
    }
    profile.addWeightedStacks(
        weights.build(
            START_MILLIS,
            START_MILLIS + 10_000,
            new SampleLabels("map", "on " + host, "", ThreadKind.TASK, "main"),
            StackMetric.USER));
    return ProfileFormat.toBytes(profile.build());
  }
}
