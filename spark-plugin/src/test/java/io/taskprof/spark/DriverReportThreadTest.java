package io.taskprof.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DriverReportThreadTest {
  @TempDir Path directory;

  @Test
  void eachApplicationClaimsDistinctDirectory() throws IOException {
    assertThat(DriverReportThread.claimDirectory(directory, "app-1")).isEqualTo(directory);
    assertThat(DriverReportThread.claimDirectory(directory, "app-2"))
        .isEqualTo(directory.resolve("report-app-2"));
    assertThat(DriverReportThread.claimDirectory(directory, "app-2"))
        .isEqualTo(directory.resolve("report-app-2-2"));
  }

  @Test
  void claimKeepsExistingReportAndSanitizesApplicationId() throws IOException {
    Files.createFile(directory.resolve("report.html"));

    assertThat(DriverReportThread.claimDirectory(directory, "/../../x"))
        .isEqualTo(directory.resolve("report-_.._.._x"));
  }
}
