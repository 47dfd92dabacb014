package io.taskprof.hadoop.mapreduce;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.upload.ProfileStore;
import io.taskprof.agent.upload.ProfileUploader;
import io.taskprof.hadoop.fs.HadoopDirectory;
import io.taskprof.profile.Profile;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Uploads a task's profile to a subdirectory of the job's staging directory, for which every task
 * already has a token. The subdirectory exists only if a {@link StagingProfileCollector} reads it.
 */
final class StagingProfileStore implements ProfileStore {
  private final AgentContext context;
  private final HadoopDirectory directory;

  private StagingProfileStore(AgentContext context, HadoopDirectory directory) {
    this.context = context;
    this.directory = directory;
  }

  static HadoopDirectory getDirectory(Configuration conf) throws IOException {
    return new HadoopDirectory(conf.get(MRJobConfig.MAPREDUCE_JOB_DIR) + "/taskprof", conf);
  }

  static ProfileUploader startUploader(AgentContext context, Configuration conf)
      throws IOException {
    return ProfileUploader.start(
        context,
        "staging",
        new StagingProfileStore(context, getDirectory(conf)),
        "cannot write to the job's staging directory, so its report may lack this attempt");
  }

  @Override
  public boolean open() throws IOException {
    boolean hasCollector = directory.getFileSystem().exists(directory.getPath());
    if (hasCollector) {
      context.markIncludedInJobReport();
    }
    return hasCollector;
  }

  @Override
  public void put(Profile profile) throws IOException {
    directory.put(directory.getPath(), profile);
  }
}
