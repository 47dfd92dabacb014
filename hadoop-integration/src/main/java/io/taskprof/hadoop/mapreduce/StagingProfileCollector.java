package io.taskprof.hadoop.mapreduce;

import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.agent.upload.ProfileUploader;
import io.taskprof.hadoop.fs.HadoopDirectory;
import io.taskprof.hadoop.fs.Retry;
import io.taskprof.profile.Profile;
import io.taskprof.profile.format.ProfileException;
import io.taskprof.profile.format.ProfileFormat;
import io.taskprof.report.job.JobBuilder;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Runs in the application master. It merges and deletes the profiles that {@link
 * StagingProfileStore} uploads while the job runs, so that the job's end is not delayed and few
 * files count against the user's quota.
 */
final class StagingProfileCollector extends ProfilerThread {
  private static final long POLL_INTERVAL_MILLIS = 2_000;

  /** After this many consecutive failures, a warning is printed. Polling continues. */
  private static final int MAX_FAILED_POLLS = 5;

  private final HadoopDirectory directory;
  private final JobBuilder job;
  private final long budgetBytes;
  private final Map<String, Long> bytesByJvm = new HashMap<>();
  private final CountDownLatch jobEnded = new CountDownLatch(1);

  /** Files that have been read and may still exist. */
  private final Set<Path> undeletedFiles = new HashSet<>();

  private long retainedBytes;
  private boolean directoryCreated;
  private int failedPollCount;

  /**
   * @param budgetBytes further JVMs are omitted once the sum of {@link JobBuilder#estimateMinBytes}
   *     reaches it
   */
  StagingProfileCollector(HadoopDirectory directory, JobBuilder job, long budgetBytes) {
    super("collector");
    this.directory = directory;
    this.job = job;
    this.budgetBytes = budgetBytes;
  }

  /** Runs the last poll, and returns whether it ended within {@code timeoutMillis}. */
  boolean finish(long timeoutMillis) {
    jobEnded.countDown();
    return awaitTermination(timeoutMillis);
  }

  @Override
  protected void runTask() {
    // The first poll creates the directory before any task checks for it.
    do {
      poll();
    } while (!await(jobEnded, POLL_INTERVAL_MILLIS));
    pollUntilComplete();
  }

  /** Collects while the job runs. A file that cannot be read stays for the next call. */
  void poll() {
    try {
      collectFiles(/* last= */ false);
      failedPollCount = 0;
    } catch (IOException e) {
      if (++failedPollCount == MAX_FAILED_POLLS) {
        warn(e);
      }
    }
  }

  /** Collects after the job's end, when Hadoop is about to delete the whole directory. */
  void pollUntilComplete() {
    try {
      Retry.run(() -> collectFiles(/* last= */ true));
    } catch (IOException e) {
      warn(e);
    }
  }

  /** Tries every file, then throws if one could not be read. */
  private void collectFiles(boolean last) throws IOException {
    FileSystem fileSystem = directory.getFileSystem();
    if (!directoryCreated) {
      directoryCreated = fileSystem.mkdirs(directory.getPath());
    }
    IOException failure = null;
    for (FileStatus status : fileSystem.listStatus(directory.getPath())) {
      Path file = status.getPath();
      if (file.getName().endsWith(HadoopDirectory.PROFILE_SUFFIX)) {
        try {
          collectFile(fileSystem, file, /* delete= */ !last);
        } catch (FileNotFoundException e) {
          // Its task has probably just replaced it, so the next listing has the new version.
          failure = last ? e : failure;
        } catch (IOException e) {
          failure = e;
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void collectFile(FileSystem fileSystem, Path file, boolean delete) throws IOException {
    if (!undeletedFiles.contains(file)) {
      try (InputStream in = fileSystem.open(file)) {
        merge(
            ProfileFormat.read(
                in, corruption -> AgentLog.addNote("a task's profile " + corruption)));
      } catch (ProfileException invalidContent) {
        // A retry would read the same bytes.
        warn(invalidContent);
      }
    }
    if (delete && tryDelete(fileSystem, file)) {
      undeletedFiles.remove(file);
    } else {
      undeletedFiles.add(file);
    }
  }

  private static boolean tryDelete(FileSystem fileSystem, Path file) {
    try {
      return fileSystem.delete(file, false);
    } catch (IOException retriedByNextPoll) {
      return false;
    }
  }

  private void merge(Profile profile) {
    if (retainedBytes < budgetBytes || bytesByJvm.containsKey(profile.jvmId)) {
      long bytes = JobBuilder.estimateMinBytes(profile);
      Long previousBytes = bytesByJvm.put(profile.jvmId, bytes);
      retainedBytes += bytes - (previousBytes == null ? 0 : previousBytes);
      job.add(profile);
    } else {
      AgentLog.warn(
          "the application master's heap can hold the first "
              + bytesByJvm.size()
              + " tasks' profiles only; 'taskprof report' makes the complete report from the logs");
    }
  }

  private static void warn(IOException cause) {
    ProfileUploader.warn(
        "cannot collect from the job's staging directory, so the report may lack attempts", cause);
  }
}
