package io.taskprof.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ProfileLoaderTest extends InputFixture {
  @Test
  void findsProfilesUnderAnyNameAndSkipsOtherFilesSilently() throws IOException {
    writeFile("c1/profile.jsonl", createProfile("a"));
    writeFile("c1/profile.jfr", BINARY);
    writeFile("c1/stdout", "");
    writeFile("c1/data.jsonl", "{\"type\":\"other\"}\n");
    writeFile("c 2/deep/renamed.txt", createProfile("b"));
    writeFile("c3/old.gz", gzip(createProfile("c")));
    writeFile("c3/syslog.gz", gzip("text"));
    Files.createSymbolicLink(directory.resolve("c1/loop"), directory);
    Files.createSymbolicLink(directory.resolve("c1/alias"), directory.resolve("c3"));
    Files.createSymbolicLink(directory.resolve("c1/dangling"), directory.resolve("gone"));

    assertThat(search(directory)).containsExactly("a", "b", "c");
    assertThat(warnings).isEmpty();
  }

  @Test
  void warnsAboutUnusableFilesAndReadsTheOthers() throws IOException {
    writeFile("broken/profile.jsonl", createProfile("a") + "{\"type\":\"ti");
    writeFile("empty/x.jsonl", "");
    writeFile("garbled/profile.jsonl", "\0\0\0\n");
    writeFile("header/p", createProfile("h").substring(0, createProfile("h").indexOf('\n')));
    writeFile("newer/p", createProfile("b").replace("\"version\":1", "\"version\":2"));
    writeFile("orphan/profile.out", "JAVA PROFILE 1.0.1, created");
    writeFile("d/".repeat(40) + "profile.jsonl", createProfile("c"));

    assertThat(search(directory)).containsExactly("a");
    assertThat(String.join("\n", warnings))
        .containsSubsequence(
            "broken/profile.jsonl is truncated or corrupt",
            "deeper than the limit of 32",
            "x.jsonl is empty",
            "garbled/profile.jsonl does not start with a taskprof header",
            "header/p has no record after its header",
            "newer/p has format version 2",
            "orphan/profile.out lacks the .jsonl");
  }

  @Test
  void splitsConcatenatedProfilesAfterTruncatedOne() throws IOException {
    Path all =
        writeFile(
            "all",
            createProfile("a")
                + createProfile("b")
                + "{\"type\":\"note\",\"text\":\"cu"
                + createProfile("c"));
    assertThat(search(all)).containsExactly("a", "b", "c");
    assertThat(warnings).singleElement().asString().contains("is truncated or corrupt");
  }

  @Test
  void resolvesProfileOutArgumentToSiblingJsonl() throws IOException {
    Path out = writeFile("p.out", "JAVA PROFILE 1.0.1, created");
    assertThatThrownBy(() -> search(out)).hasMessageContaining("p.out lacks the .jsonl");
    writeFile("p.jsonl", createProfile("a"));
    assertThat(search(out)).containsExactly("a");
  }

  @Test
  void failsWithOneLineIfThereIsNothingToRead() {
    assertThatThrownBy(() -> search(directory.resolve("typo")))
        .hasMessageEndingWith("typo: no such file or directory");
    assertThatThrownBy(() -> search(directory))
        .hasMessageStartingWith("no profile: " + directory + " contains no files: check");
    assertThat(warnings).isEmpty();
  }

  @Test
  void readsYarnLogsInEachEncoding() throws IOException {
    String logs =
        "INFO client.RMProxy: Connecting to ResourceManager\n"
            + createContainerLogs("a")
            + createContainerLogs("b");
    String crlf = logs.replace("\n", "\r\n");
    List<String> forms =
        List.of(
            logs,
            gzip(logs),
            gzip(createContainerLogs("a")) + gzip(createContainerLogs("b")),
            crlf,
            "\u00ef\u00bb\u00bf" + createContainerLogs("a") + createContainerLogs("b"),
            new String(crlf.getBytes(StandardCharsets.UTF_16), ISO_8859_1),
            logs.replaceAll("\nEnd of LogType:(\\S+)\n\\*", "End of LogType:$1.\n*"),
            logs.replaceAll("LogContents:", "Log Contents:")
                .replaceAll("End of LogType:\\S+\n\\*+\n", ""));
    for (String form : forms) {
      writeFile("saved", form);
      assertThat(search(directory)).containsExactly("a", "b");
      assertThat(warnings).isEmpty();
    }
  }

  @Test
  void ignoresFramingInsideLogContent() throws IOException {
    writeFile(
        "saved",
        createLog("a", "stdout", createContainerLogs("quoted")) + createContainerLogs("a"));
    assertThat(search(directory)).containsExactly("a");
    assertThat(warnings).isEmpty();
  }

  @Test
  void truncatedYarnLogsYieldEarlierProfilesAndWarning() throws IOException {
    String first = createContainerLogs("a");
    String last = createLog("b", "profile.jsonl", createProfile("b"));
    for (int end = last.indexOf('{'); end < last.indexOf("\nEnd of"); end += 7) {
      writeFile("saved", first + last.substring(0, end));
      assertThat(search(directory)).startsWith("a");
      assertThat(warnings).anyMatch(warning -> warning.contains("saved is truncated"));
    }
  }

  @Test
  void warnsIfLogIsShorterThanLogLength() throws IOException {
    writeFile(
        "saved",
        createLog("a", "syslog", "x".repeat(400)).replace("x".repeat(400), "x")
            + createContainerLogs("a")
            + createContainerLogs("b"));
    assertThat(search(directory)).contains("b");
    assertThat(warnings).anyMatch(warning -> warning.contains("-size"));
  }

  @Test
  void readsTruncatedGzipUpToTruncation() throws IOException {
    String zipped =
        gzip(
            createContainerLogs("a")
                + createLog("a", "syslog", new Random(1).ints(9000).boxed().toList().toString()));
    writeFile("saved.gz", zipped.substring(0, zipped.length() / 2));
    assertThat(search(directory)).containsExactly("a");
    assertThat(warnings).anyMatch(warning -> warning.contains("saved.gz is truncated"));
  }
}
