package io.taskprof.hadoop.fs;

import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.agent.upload.ArchiveStore;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Keeps each JVM's compact profile in {@code URI/APPLICATION/}, and each job's summary in {@code
 * URI/summaries/}.
 */
public final class HadoopArchiveStore implements ArchiveStore {
  private final HadoopDirectory root;

  public HadoopArchiveStore(String uri, Object configuration) throws IOException {
    root = new HadoopDirectory(uri, (Configuration) configuration);
  }

  /** Connects early, because during shutdown that is too slow or is refused. */
  @Override
  public boolean open() throws IOException {
    root.getFileSystem().mkdirs(root.getPath());
    return true;
  }

  @Override
  public void put(Profile profile) throws IOException {
    FileSystem files = root.getFileSystem();
    String application = profile.properties.getOrDefault(PropertyKeys.APPLICATION_ID, "unknown");
    Path directory = new Path(root.getPath(), ProfileFiles.toFileName(application));
    Retry.run(() -> files.mkdirs(directory));
    root.put(directory, profile);
  }

  @Override
  public void putSummary(String applicationId, byte[] profiles) throws IOException {
    FileSystem files = root.getFileSystem();
    Path directory = new Path(root.getPath(), "summaries");
    Path file =
        new Path(
            directory, ProfileFiles.toFileName(applicationId) + HadoopDirectory.PROFILE_SUFFIX);
    if (!files.exists(directory)) {
      // It gets the root's permissions, because all users' jobs write to it.
      FileSystem.mkdirs(files, directory, files.getFileStatus(root.getPath()).getPermission());
    }
    root.write(file, profiles);
  }
}
