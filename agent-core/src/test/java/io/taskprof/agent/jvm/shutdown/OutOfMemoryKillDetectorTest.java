package io.taskprof.agent.jvm.shutdown;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutOfMemoryKillDetectorTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"kill 42,true", "kill -TERM 42,true", "kill 142,false", "jmap 42,false", ",false"})
  void requiresKillOfThisProcessSinceItsStart(String command, boolean expected) throws IOException {
    Path stdout = Files.writeString(directory.resolve("stdout"), createBanner("kill 42"));
    OutOfMemoryKillDetector detector = new OutOfMemoryKillDetector(stdout.toFile(), 42);

    Files.writeString(
        stdout, command == null ? "output" : createBanner(command), StandardOpenOption.APPEND);

    assertThat(detector.isReported()).isEqualTo(expected);
  }

  private static String createBanner(String command) {
    return """
    #
    # java.lang.OutOfMemoryError: Java heap space
    # -XX:OnOutOfMemoryError="..."
    #   Executing /bin/sh -c "%s"...
    """
        .formatted(command);
  }
}
