package io.taskprof.hadoop.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.agent.upload.ProfileUploader;
import io.taskprof.hadoop.adapter.FakeAgentContext;
import io.taskprof.hadoop.fs.FaultyFileSystem;
import io.taskprof.report.job.JobBuilder;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagingProfileStoreTest {
  @TempDir Path directory;
  private final FakeAgentContext context = new FakeAgentContext("Main");
  private final Configuration conf = FaultyFileSystem.reset();

  @BeforeEach
  void setJobDirectory() {
    conf.set(MRJobConfig.MAPREDUCE_JOB_DIR, "faulty://" + directory);
  }

  @Test
  void uploadedProfileReachesCollector() throws IOException {
    JobBuilder job = JobBuilder.createForMaster();
    StagingProfileCollector collector =
        new StagingProfileCollector(StagingProfileStore.getDirectory(conf), job, Long.MAX_VALUE);
    collector.poll();
    uploadProfile();
    collector.poll();

    assertThat(job.build().jvms).map(jvm -> jvm.id).containsExactly("jvm");
    assertThat(context.isIncludedInJobReport).isTrue();
  }

  @Test
  void uploadsNothingWithoutCollector() throws IOException {
    uploadProfile();
    assertThat(directory).isEmptyDirectory();
    assertThat(context.isIncludedInJobReport).isFalse();
  }

  private void uploadProfile() throws IOException {
    ProfileUploader uploader = StagingProfileStore.startUploader(context, conf);
    uploader.sendLast(context.buildProfile());
    assertThat(uploader.awaitTermination(60_000)).isTrue();
  }
}
