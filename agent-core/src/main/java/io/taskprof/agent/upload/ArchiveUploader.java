package io.taskprof.agent.upload;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.profile.compact.ProfileLimits;
import io.taskprof.profile.format.ProfileFormat;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JvmProfile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Implements the option {@code copy=URI} for any engine that has Hadoop's file systems. The state
 * is static because several adapters may run in one JVM, which must upload only once.
 */
public final class ArchiveUploader {
  private static final String STORE_CLASS = "io.taskprof.hadoop.fs.HadoopArchiveStore";
  private static final String FAILURE_WARNING =
      "cannot write to the directory that the option copy names";

  private static volatile @Nullable ArchiveStore store;
  private static volatile @Nullable ProfilerThread summaryThread;
  private static @Nullable ProfileUploader uploader;

  private ArchiveUploader() {}

  /**
   * Starts uploading this JVM's profile, unless that has started. Does no I/O. Call it as the
   * Hadoop user who is to write, after the engine has logged in.
   *
   * @return null if the option {@code copy} is not set
   */
  public static synchronized @Nullable ProfileUploader start(
      AgentContext context, Object hadoopConfiguration) throws ReflectiveOperationException {
    if (uploader == null && context.getOptions().has(AgentOption.COPY)) {
      store = createStore(context.getOptions().getString(AgentOption.COPY), hadoopConfiguration);
      uploader = ProfileUploader.start(context, "copy", store, FAILURE_WARNING);
    }
    return uploader;
  }

  /** Uses reflection, because the store's module depends on this one. */
  public static ArchiveStore createStore(String uri, Object hadoopConfiguration)
      throws ReflectiveOperationException {
    return Class.forName(STORE_CLASS)
        .asSubclass(ArchiveStore.class)
        .getConstructor(String.class, Object.class)
        .newInstance(uri, hadoopConfiguration);
  }

  /**
   * If {@link #start} has returned an uploader, uploads the counters of all JVMs of {@code job} as
   * one file, unless the previous upload is still running. Waits for up to {@link
   * ProfileUploader#TIMEOUT_MILLIS}. Not for concurrent calls.
   */
  public static void uploadSummary(String applicationId, Job job) throws IOException {
    ArchiveStore target = store;
    ProfilerThread previous = summaryThread;
    if (target == null || (previous != null && !previous.awaitTermination(0))) {
      return;
    }
    ByteArrayOutputStream profiles = new ByteArrayOutputStream();
    for (JvmProfile jvm : job.jvms) {
      profiles.write(ProfileFormat.toBytes(ProfileLimits.SUMMARY.applyTo(jvm.profile)));
    }
    // On its own thread, so that a store that hangs does not block the next report.
    ProfilerThread thread =
        ProfilerThread.startTask(
            "summary",
            () -> {
              try {
                target.putSummary(applicationId, profiles.toByteArray());
              } catch (IOException e) {
                ProfileUploader.warn(FAILURE_WARNING, e);
              }
            });
    summaryThread = thread;
    if (!thread.awaitTermination(ProfileUploader.TIMEOUT_MILLIS)) {
      AgentLog.warn("the directory that the option copy names is slow, so it may lack results");
    }
  }
}
