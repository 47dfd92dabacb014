package io.taskprof.hadoop.mapreduce;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.AttemptHandle;
import io.taskprof.agent.upload.ArchiveUploader;
import io.taskprof.agent.upload.ProfileUploader;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/** Reports this JVM's MapReduce attempts. Each method runs on the attempt's thread. */
final class MapReduceAttemptReporter {
  private final AgentContext context;

  /** Whether this JVM is a container for one attempt, which may be killed as soon as that ends. */
  private final boolean isTaskContainer;

  private final List<ProfileUploader> uploaders = new ArrayList<>();
  private volatile @Nullable JobID firstJob;

  MapReduceAttemptReporter(AgentContext context) {
    this.context = context;
    this.isTaskContainer = context.getMainClass().endsWith(".YarnChild");
  }

  void begin(Object mapOrReduce, Object jobConf) throws IOException, ReflectiveOperationException {
    Task task = (Task) mapOrReduce;
    try {
      initializeOnce(task, (JobConf) jobConf);
    } finally {
      // An error in reading the job's settings must not lose the attempt.
      beginAttempt(task);
    }
  }

  private void beginAttempt(Task task) throws ReflectiveOperationException {
    boolean isMap = task.isMapTask();
    JobID job = task.getJobID();
    // A client may run several local jobs in sequence.
    String prefix = job.equals(firstJob) ? "" : job + "/";
    AttemptHandle attempt =
        context
            .getAttempts()
            .begin(task.getTaskID().toString(), prefix + (isMap ? "map" : "reduce"));
    attempt.enterPhase(isMap ? "map" : "shuffle");
    attempt.setMetricsSource(new MapReduceTaskMetrics(task));
  }

  private synchronized void initializeOnce(Task task, JobConf conf)
      throws IOException, ReflectiveOperationException {
    if (firstJob == null) {
      firstJob = task.getJobID();
      if (!context.getMainClass().endsWith(".MRAppMaster")) {
        initializeTaskJvm(task, conf);
      }
    }
  }

  private void initializeTaskJvm(Task task, JobConf conf)
      throws IOException, ReflectiveOperationException {
    String job = task.getJobID().toString();
    JobProperties.recordJob(
        context,
        conf,
        isTaskContainer ? "application" + job.substring("job".length()) : job,
        "task");
    ProfileUploader archiveUploader = ArchiveUploader.start(context, conf);
    if (isTaskContainer) {
      uploaders.add(StagingProfileStore.startUploader(context, conf));
      if (archiveUploader != null) {
        uploaders.add(archiveUploader);
      }
      JobProperties.recordTaskContainer(
          context, conf, task.isMapTask() ? TaskType.MAP : TaskType.REDUCE);
    }
  }

  void onSuccess() {
    end(Outcome.SUCCEEDED, null);
  }

  /** An attempt that returns without having succeeded was preempted. */
  void onRunExit(@Nullable Throwable thrown) {
    boolean killed = thrown == null || ShutdownHookManager.get().isShutdownInProgress();
    end(killed ? Outcome.KILLED : Outcome.FAILED, killed ? null : thrown);
  }

  private void end(Outcome outcome, @Nullable Throwable failure) {
    AttemptHandle attempt = context.getAttempts().getCurrentAttempt();
    if (attempt != null) {
      attempt.end(outcome, failure);
      if (isTaskContainer) {
        flushAndUpload();
      }
    }
  }

  private void flushAndUpload() {
    Profile profile = context.flush(ProfileUploader.TIMEOUT_MILLIS);
    if (profile != null) {
      // All are started before the first wait, so that they run concurrently.
      for (ProfileUploader uploader : uploaders) {
        uploader.sendLast(profile);
      }
      for (ProfileUploader uploader : uploaders) {
        uploader.awaitTermination(ProfileUploader.TIMEOUT_MILLIS);
      }
    }
  }
}
