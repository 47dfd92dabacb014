package io.taskprof.hadoop.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.hadoop.fs.FaultyFileSystem;
import io.taskprof.hadoop.fs.FaultyFileSystem.Call;
import io.taskprof.hadoop.fs.HadoopDirectory;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.format.ProfileFormat;
import io.taskprof.report.job.JobBuilder;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StagingProfileCollectorTest {
  private final JobBuilder job = JobBuilder.createForMaster();
  private Path staging;
  private StagingProfileCollector collector;

  @BeforeEach
  void createCollector(@TempDir Path directory) throws IOException {
    staging = directory.resolve("taskprof");
    HadoopDirectory remote = new HadoopDirectory("faulty://" + staging, FaultyFileSystem.reset());
    collector = new StagingProfileCollector(remote, job, Long.MAX_VALUE);
  }

  @Test
  void pollKeepsFileUntilReadSucceeds() throws IOException {
    Path file = stageProfile("a", 0);
    FaultyFileSystem.failNext(Call.OPEN, 10);
    for (int i = 0; i < 10; i++) {
      collector.poll();
    }
    assertThat(file).exists();
    assertThat(job.isEmpty()).isTrue();

    collector.poll();

    assertThat(getJvmIds()).containsExactly("a");
    assertThat(file).doesNotExist();
  }

  /** The local file system throws this for every failure to open a file. */
  @Test
  void pollKeepsExistingFileAfterFileNotFoundException() throws IOException {
    stageProfile("a", 0);
    FaultyFileSystem.runBeforeNext(
        Call.OPEN,
        () -> {
          throw new FileNotFoundException("Too many open files");
        });

    collector.poll();
    collector.poll();

    assertThat(getJvmIds()).containsExactly("a");
  }

  @Test
  void pollReadsAllFilesWhenDeleteFails() throws IOException {
    stageProfile("a", 0);
    stageProfile("b", 0);
    FaultyFileSystem.failNext(Call.DELETE, 2);

    collector.poll();
    assertThat(getJvmIds()).containsExactlyInAnyOrder("a", "b");

    collector.poll();
    assertThat(staging).isEmptyDirectory();
  }

  @Test
  void pollDeletesFileThatIsNotAProfile() throws IOException {
    stageProfile("a", 0);
    Files.writeString(staging.resolve("b.0.jsonl"), "text\n");

    collector.poll();

    assertThat(getJvmIds()).containsExactly("a");
    assertThat(staging).isEmptyDirectory();
  }

  @Test
  void pollRetriesCreationOfDirectory() {
    FaultyFileSystem.failNext(Call.MKDIRS, 1);

    collector.poll();
    collector.poll();

    assertThat(staging).isDirectory();
  }

  @ParameterizedTest
  @EnumSource(names = {"LIST", "OPEN"})
  void lastPollRetriesFailedCall(Call call) throws IOException {
    stageProfile("a", 0);
    FaultyFileSystem.failNext(call, 2);

    collector.pollUntilComplete();

    assertThat(getJvmIds()).containsExactly("a");
  }

  @Test
  void lastPollReadsFileReplacedAfterListing() throws IOException {
    Path replaced = stageProfile("a", 0);
    FaultyFileSystem.runBeforeNext(
        Call.OPEN,
        () -> {
          stageProfile("a", 1);
          Files.delete(replaced);
        });

    collector.pollUntilComplete();

    assertThat(getJvmIds()).containsExactly("a");
  }

  private Path stageProfile(String jvmId, int version) throws IOException {
    return Files.write(
        Files.createDirectories(staging).resolve(jvmId + "." + version + ".jsonl"),
        ProfileFormat.toBytes(new ProfileBuilder(jvmId, 1).build()));
  }

  private List<String> getJvmIds() {
    return job.build().jvms.stream().map(jvm -> jvm.id).toList();
  }
}
