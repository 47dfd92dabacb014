package io.taskprof.it.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Searches taskprof's files for text that a test gave to the profiled job. */
public final class SecretAssertions {
  private SecretAssertions() {}

  /**
   * Asserts that {@code directory} has profile or report files, and none contains {@code secret}.
   */
  public static void assertNoOutputFileContains(Path directory, String secret) throws IOException {
    List<Path> files;
    try (Stream<Path> paths = Files.walk(directory)) {
      files =
          paths
              .filter(path -> path.getFileName().toString().matches("(profile|report).*\\..*"))
              .toList();
    }
    assertThat(files).isNotEmpty();
    for (Path file : files) {
      // Asserting on the boolean keeps megabytes of content out of the failure message.
      assertThat(Files.readString(file, StandardCharsets.ISO_8859_1).contains(secret))
          .as("%s contains %s", file, secret)
          .isFalse();
    }
  }
}
