package io.taskprof.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;

class ArchiveTest extends InputFixture {
  private static final int ZIP_FLAGS_OFFSET = 6;
  private static final int ZIP_METHOD_OFFSET = 8;

  @Test
  void readsEachFormatAndNesting() throws IOException {
    String[] entries = {
      "c1/",
      "",
      "c1/profile.jfr",
      BINARY,
      "c1/profile.jsonl",
      createProfile("a"),
      "c1/profile.out",
      "JAVA PROFILE 1.0.1, created",
      "c1/stdout",
      "",
      "long-name/".repeat(20) + "saved.gz",
      gzip(createContainerLogs("b"))
    };
    List<String> archives =
        List.of(
            zip(entries),
            tar(entries),
            gzip(tar(entries)),
            bzip2(tar(entries)),
            gzip(gzip(zip(entries))),
            zip("inner.tgz", gzip(tar("inner.zip", zip(entries)))),
            gzip(tar("a", createProfile("a"))) + gzip(tar("b", createProfile("b"))));
    for (String archive : archives) {
      assertThat(search(writeFile("logs", archive))).containsExactly("a", "b");
      assertThat(warnings).isEmpty();
      assertThat(search(directory)).containsExactly("a", "b");
      assertThat(warnings).isEmpty();
    }
  }

  @Test
  void intactArchiveOfAnySizeGivesNoWarning() throws IOException {
    String noise = gzip(new Random(1).ints(300).boxed().toList().toString());
    for (int size = 0; size < 600; size += 16) {
      String[] entries = {"a", createProfile("a"), "b", noise.substring(10, 10 + size), "c", ""};
      for (String archive : List.of(zip(entries), tar(entries))) {
        assertThat(search(writeFile("logs", archive))).containsExactly("a");
        assertThat(warnings).isEmpty();
      }
    }
  }

  @Test
  void readsJarOnlyIfItIsAnArgument() throws IOException {
    Path jar = writeFile("library.jar", zip("fixture.jsonl", createProfile("b")));
    writeFile("profile.jsonl", createProfile("a"));
    assertThat(search(directory)).containsExactly("a");
    assertThat(search(jar)).containsExactly("b");
  }

  @Test
  void createsNoFileFromAnEntryName() throws IOException {
    String[] entries = {
      "../escaped.jsonl", createProfile("a"), directory + "/absolute.jfr", BINARY
    };
    writeFile("input/logs.zip", zip(entries));
    writeFile("input/logs.tar", tar(entries));
    assertThat(search(directory.resolve("input"))).containsExactly("a", "a");
    assertThat(directory.toFile().list()).containsExactly("input");
    assertThat(directory.resolve("input").toFile().list()).hasSize(2);
  }

  @Test
  void truncatedArchiveYieldsEarlierProfilesAndAWarning() throws IOException {
    String noise = new Random(1).ints(300).boxed().toList().toString();
    String[] entries = {"a", createProfile("a"), "syslog", noise, "b", createProfile("b")};
    for (String archive : List.of(zip(entries), tar(entries), gzip(tar(entries)))) {
      // 64 divides tar's record size, so some lengths are exactly at a header.
      for (int length = 1024; length < archive.length(); length += 64) {
        assertThat(search(writeFile("logs", archive.substring(0, length)))).startsWith("a");
        assertThat(warnings).as("length %d", length).anyMatch(w -> w.contains("logs is truncated"));
      }
    }
  }

  @Test
  void zipThatEndsAtAnEntryBoundaryIsTruncated() throws IOException {
    String archive = zip("a", createProfile("a"), "b", createProfile("b"));
    assertThat(search(writeFile("logs", archive.substring(0, archive.lastIndexOf("PK\3\4")))))
        .containsExactly("a");
    assertThat(warnings).singleElement().asString().contains("logs is truncated");
  }

  @Test
  void reportsChecksumMismatch() throws IOException {
    String zip = zip("a", createProfile("a"));
    assertThat(search(writeFile("logs", flipByte(zip, zip.indexOf("PK\7\b") + 4))))
        .containsExactly("a");
    assertThat(warnings).singleElement().asString().contains("logs!/a does not match its CRC-32");

    String gzip = gzip(tar("a", createProfile("a")));
    assertThat(search(writeFile("logs", flipByte(gzip, gzip.length() - 8)))).containsExactly("a");
    assertThat(warnings).singleElement().asString().contains("logs is corrupt");
  }

  @Test
  void corruptByteNeverLosesAProfileSilently() throws IOException {
    String[] entries = {"a", createProfile("a"), "b", createProfile("b")};
    Path intact = writeFile("intact", createProfile("z"));
    for (String archive : List.of(zip(entries), gzip(tar(entries)), bzip2(tar(entries)))) {
      for (int index = 0; index < archive.length(); index += 3) {
        List<String> jvmIds = search(writeFile("logs", flipByte(archive, index)), intact);
        if (warnings.isEmpty()) {
          assertThat(jvmIds).as("index %d", index).containsExactly("a", "b", "z");
        }
      }
    }
  }

  @Test
  void namesEncryptionAndUnsupportedMethod() throws IOException {
    StringBuilder encrypted = new StringBuilder(zip("a", createProfile("a")));
    encrypted.setCharAt(ZIP_FLAGS_OFFSET, '\1');
    assertThatThrownBy(() -> search(writeFile("logs", encrypted.toString())))
        .hasMessageContainingAll("is encrypted (a)", "7z x");

    StringBuilder zstd = new StringBuilder(zip("a", createProfile("a")));
    zstd.setCharAt(ZIP_FLAGS_OFFSET, '\0');
    zstd.setCharAt(ZIP_METHOD_OFFSET, (char) 93);
    assertThatThrownBy(() -> search(writeFile("logs", zstd.toString())))
        .hasMessageContainingAll("unsupported compression method 93", "7z x");
  }

  @Test
  void refusesNestingBeyondEightLayers() throws IOException {
    String content = createProfile("a");
    for (int depth = 0; depth < 8; depth++) {
      content = depth % 2 == 0 ? gzip(content) : zip("inner", content);
    }
    assertThat(search(writeFile("logs", content))).containsExactly("a");
    Path tooDeep = writeFile("logs", gzip(content));
    assertThatThrownBy(() -> search(tooDeep)).hasMessageContaining("is nested in 8 archives");
  }

  @Test
  void refusesDecompressionBombAndKeepsEarlierProfiles() throws IOException {
    // 100,000 gzip members of 1 MB each: 100 GB.
    String members = gzip(gzip("\0".repeat(1 << 20)).repeat(1000)).repeat(100);
    String start = gzip(gzip(createContainerLogs("a")));
    assertThat(search(writeFile("logs", start + members))).containsExactly("a");
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("logs cannot be read", "limit of 128 MB plus 500 times its compressed size");
  }

  @Test
  void expansionLimitCoversSkippedEntriesTogether() throws IOException {
    String archive = zip("zeros", "\0".repeat(8 << 20));
    String entry = archive.substring(0, archive.indexOf("PK\1\2"));
    Path bomb = writeFile("logs", zip("inner.zip", entry.repeat(200)));
    assertThatThrownBy(() -> search(bomb)).hasMessageContaining("limit of 128 MB");
  }

  @Test
  void refusesUnboundedChainOfTarHeaders() throws IOException {
    String longNameHeader = tar("n".repeat(200), "").substring(0, 1024);
    Path chain = writeFile("logs", longNameHeader.repeat(10_000));
    assertThatThrownBy(() -> search(chain)).hasMessageContaining("exceed the limit of 256 KB");
  }

  private static String flipByte(String bytes, int index) {
    StringBuilder flipped = new StringBuilder(bytes);
    flipped.setCharAt(index, (char) (bytes.charAt(index) ^ 0xff));
    return flipped.toString();
  }

  private static String bzip2(String bytes) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new BZip2CompressorOutputStream(compressed, 1)) {
      out.write(bytes.getBytes(ISO_8859_1));
    }
    return compressed.toString(ISO_8859_1);
  }
}
