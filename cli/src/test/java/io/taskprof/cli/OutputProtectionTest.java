package io.taskprof.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputProtectionTest {
  private static final Path SAMPLE = Path.of("../profile/src/test/resources/version-1.jsonl");

  private final PrintStream originalStderr = System.err;
  private final ByteArrayOutputStream stderr = new ByteArrayOutputStream();
  @TempDir Path directory;
  private Path logs;
  private Path profile;

  @BeforeEach
  void createInputAndCaptureStderr() throws IOException {
    logs = Files.createDirectory(directory.resolve("logs"));
    profile = Files.copy(SAMPLE, logs.resolve("p.jsonl"));
    System.setErr(new PrintStream(stderr, true, UTF_8));
  }

  @AfterEach
  void restoreStderr() {
    System.setErr(originalStderr);
  }

  @Test
  void everyCommandRefusesAProfileUnderAnyPath() throws IOException {
    List<Path> aliases =
        List.of(
            profile,
            Path.of("").toAbsolutePath().relativize(profile),
            Files.createSymbolicLink(directory.resolve("symbolic.txt"), profile),
            Files.createLink(directory.resolve("hard.txt"), profile));
    for (Path target : aliases) {
      assertRefused(target, "it is the input", "report", profile);
      assertRefused(target, "it is the input", "diff", SAMPLE, profile);
      assertRefused(target, "it is a profile", "stacks", logs);
      assertRefused(target, "it is a profile", "fleet", SAMPLE);
      assertRefused(target, "it is a profile", "doctor");
    }
  }

  @Test
  void refusesRecordedDataThatIsNotAnInput() throws IOException {
    List<byte[]> contents =
        List.of(
            "FLR\0".getBytes(ISO_8859_1),
            "JAVA PROFILE 1.0.1, created".getBytes(ISO_8859_1),
            "\u001f\u008b\b".getBytes(ISO_8859_1),
            "Container: c\nLogType:stdout\n".getBytes(UTF_16),
            Files.readString(SAMPLE).getBytes(UTF_16));
    for (byte[] content : contents) {
      assertRefused(Files.write(directory.resolve("other"), content), "it is ", "report", logs);
    }
  }

  @Test
  void refusesTheNodesFileOfFleet() throws IOException {
    Path nodes = Files.writeString(directory.resolve("nodes.json"), "{\"nodes\":{}}");
    assertRefused(nodes, "it is the input", "fleet", logs, "--nodes", nodes);
  }

  @Test
  void refusesForeignFileInAnInputDirectory() throws IOException {
    Path syslog = Files.writeString(logs.resolve("syslog"), "INFO started\n");
    Path link = Files.createSymbolicLink(directory.resolve("link"), logs);
    assertRefused(syslog, "in the input directory", "report", link);
    assertRefused(link.resolve("syslog"), "in the input directory", "report", logs);
  }

  @Test
  void replacesEachKindOfEarlierOutputInAnInputDirectory() throws IOException {
    Path target = logs.resolve("result");
    List<List<Object>> commands =
        List.of(
            List.of("report", logs),
            List.of("report", logs, "--format=json"),
            List.of("report", logs, "--format=html"),
            List.of("diff", logs, logs),
            List.of("diff", logs, logs, "--format=json"),
            List.of("diff", logs, logs, "--format=html"),
            List.of("fleet", logs),
            List.of("fleet", logs, "--format=json"),
            List.of("fleet", logs, "--format=html"),
            List.of("fleet", logs, "--format=csv"),
            List.of("doctor"),
            List.of("stacks", logs),
            List.of("report", logs));
    for (List<Object> command : commands) {
      assertThat(execute(target, command.toArray())).as("%s: %s", command, stderr).isZero();
    }
    assertThat(target).content().startsWith("taskprof report");
  }

  @Test
  void replacesAnotherFileThroughALinkAndKeepsItsPermissions() throws IOException {
    Path file = Files.writeString(directory.resolve("old.txt"), "old ".repeat(100_000));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw----"));
    Path link = Files.createSymbolicLink(directory.resolve("latest"), file.getFileName());

    assertThat(execute(link, "report", logs)).isZero();
    assertThat(link).isSymbolicLink();
    assertThat(file).content().startsWith("taskprof report").doesNotContain("old old");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-rw----");
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("logs", "old.txt", "latest");
  }

  @Test
  void existingOutputSurvivesAFailure() throws IOException {
    Path file = Files.writeString(directory.resolve("old.txt"), "old");
    assertThat(execute(file, "stacks", logs, "--stage=absent")).isOne();
    assertThatThrownBy(() ->
            FileReplacer.replace(
                file,
                out -> {
                  out.write(new byte[100_000]);
                  throw new IllegalStateException();
                }))
        .isInstanceOf(IllegalStateException.class);
    assertThat(file).hasContent("old");
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("logs", "old.txt");
  }

  private void assertRefused(Path target, String reason, Object... arguments) throws IOException {
    byte[] expected = Files.readAllBytes(target);
    assertThat(execute(target, arguments)).isOne();
    assertThat(stderr.toString(UTF_8)).contains("cannot write " + target, reason, "another file");
    assertThat(target).hasBinaryContent(expected);
  }

  private int execute(Path output, Object... arguments) {
    stderr.reset();
    return Main.execute(
        Stream.concat(Stream.of(arguments), Stream.of("-o", output))
            .map(Object::toString)
            .toArray(String[]::new));
  }
}
