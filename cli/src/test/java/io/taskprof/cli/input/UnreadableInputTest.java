package io.taskprof.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import org.junit.jupiter.api.Test;

/** Each message names the cause and the next step. */
class UnreadableInputTest extends InputFixture {
  private static final String APPLICATION_ID = "application_1700000000000_0042";
  private static final String TFILE = "\u00d1\u0011\u00d3h\u0091\u00b5\u00d7\u00b6 data";

  @Test
  void namesUnsupportedCompression() throws IOException {
    assertMessage("\u00fd7zXZ\0data", "is an xz file", "xz -d");
    assertMessage("(\u00b5/\u00fddata", "is a Zstandard file", "zstd -d");
    assertMessage("\4\"M\u0018data", "is an LZ4 file", "lz4 -d");
    assertMessage("7z\u00bc\u00af'\u001cdata", "is a 7z archive", "7z x");
    assertMessage(tar("inner", "Rar!\u001a\7\0"), "input!/inner is a RAR archive", "unrar x");
  }

  @Test
  void namesFilesOfUnsupportedFormats() throws IOException {
    assertMessage("", "input is empty", "check the command");
    assertMessage(gzip(""), "input is empty");
    assertMessage("\u001f\u008b", "input is truncated", "copy the file again");
    assertMessage("JAVA PROFILE 1.0.1, created", "lacks the .jsonl", "copy or fetch");
    assertMessage("JAVA PROFILE 1.0.2\0", "is a heap dump", "pass the profile.jsonl");
    assertMessage(
        "<!DOCTYPE html>\n<title>taskprof</title>", "output of a taskprof", "profile.jsonl");
    assertMessage("\0\1\2", "is binary data of an unknown format", "pass profile.jsonl");
    assertMessage(
        "Log aggregation has not completed\nor is not enabled.",
        "starting with \"Log aggregation has not completed\"");
    assertMessage("x}\n{\"type\":\"tick\",\"time\":1}\n", "taskprof header", "the whole file");
    assertMessage(
        createProfile("a").replace('\n', '\r').replace(":1", ":?"),
        "taskprof header",
        "whole file");
    assertMessage("a;b\r".repeat(10_000), "is text of an unknown format");
    assertMessage(createLog("a", "syslog", "text"), "yarn logs with 1 log, none", "the agent");
    assertMessage(zip("a", "x", "b", ""), "contains 2 files but no profile.jsonl", "the agent");
  }

  @Test
  void warnsAboutEachArgumentWithoutAProfile() throws IOException {
    writeFile("reports/report.txt", "taskprof report: job");
    assertThat(search(writeFile("p", createProfile("a")), directory.resolve("reports")))
        .containsExactly("a");
    assertThat(warnings).singleElement().asString().contains("report.txt is the output of a");
  }

  @Test
  void skipsTextBeforeTheHeaderOfANamedProfile() throws IOException {
    assertThat(search(writeFile("saved", "WARN util.NativeCodeLoader\n\n" + createProfile("a"))))
        .containsExactly("a");
    assertThat(warnings).isEmpty();
  }

  @Test
  void givesOneCommandForADirectoryOfTFiles() throws IOException {
    writeFile("my logs/node1_8041", TFILE);
    writeFile("my logs/node2_8041", TFILE);
    Path logs = directory.resolve("my logs");
    assertThatThrownBy(() -> search(logs))
        .hasMessageContaining("(TFile)")
        .hasMessageEndingWith("run hadoop jar taskprof.jar report '" + logs + "'");
    assertThat(warnings).isEmpty();
  }

  @Test
  void detectsIFileByItsDirectoryNameOrItsTrailer() throws Exception {
    String hash =
        new String(
            MessageDigest.getInstance("SHA-256").digest(APPLICATION_ID.getBytes(UTF_8)),
            ISO_8859_1);
    String iFile = hash + createProfile("a") + "\u00ac\u00ed\0\5" + "\0\0\0\4" + hash;

    Path inApplicationDirectory = writeFile(APPLICATION_ID + "/node1_8041", iFile);
    assertThatThrownBy(() -> search(inApplicationDirectory))
        .hasMessageContaining("(IFile)")
        .hasMessageEndingWith(": run hadoop jar taskprof.jar report " + inApplicationDirectory);
    assertMessage(iFile, "(IFile)", "move the logs into a directory named after");
    assertMessage(tar(APPLICATION_ID + "/node1_8041", iFile), "(IFile)", "extract the logs");
  }

  private void assertMessage(String content, String... expectedParts) throws IOException {
    Path input = writeFile("input", content);
    assertThatThrownBy(() -> search(input))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll(expectedParts);
    assertThat(warnings).isEmpty();
  }
}
