package io.taskprof.spark;

import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.agent.output.ReportFileWriter;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.agent.upload.ArchiveUploader;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.report.ReportFormat;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes an application's report every {@code refresh} seconds, and at its end. */
final class DriverReportThread extends ProfilerThread {
  /** Spark's shutdown hook, which stops an application that did not stop itself, has 30 s. */
  private static final long TIMEOUT_MILLIS = 20_000;

  private final AgentContext context;
  private final StageTracker stages;
  private final ExecutorRegistry executors;
  private final ExecutorProfileCache cache;
  private final CountDownLatch applicationEnded = new CountDownLatch(1);

  private String applicationId = "";
  private @Nullable Path directory;

  DriverReportThread(
      AgentContext context,
      StageTracker stages,
      ExecutorRegistry executors,
      ExecutorProfileCache cache) {
    super("report");
    this.context = context;
    this.stages = stages;
    this.executors = executors;
    this.cache = cache;
  }

  void start(String id) {
    applicationId = id;
    start();
  }

  /** Returns when the final report is written, or after {@link #TIMEOUT_MILLIS}. */
  void finish() {
    if (isAlive()) {
      context.markIncludedInJobReport();
      executors.requestLastProfiles();
      applicationEnded.countDown();
      if (!awaitTermination(TIMEOUT_MILLIS)) {
        AgentLog.warn(
            "the job's report took too long; the application ends without waiting for it");
      }
    }
  }

  @Override
  protected void runTask() throws InterruptedException {
    while (!await(
        applicationEnded, (long) (1000 * context.getOptions().getNumber(AgentOption.REFRESH)))) {
      writeReport(
          context.flush(TIMEOUT_MILLIS / 2),
          "The application was still running when this report was written.");
    }
    Profile driverProfile = context.flush(TIMEOUT_MILLIS / 2);
    int missingCount = executors.awaitLastProfiles(TIMEOUT_MILLIS / 2);
    writeReport(
        driverProfile,
        missingCount == 0
            ? null
            : "Executors that did not answer in time, and are shown as of their last upload: "
                + missingCount
                + ".");
  }

  private void writeReport(@Nullable Profile driverProfile, @Nullable String note) {
    if (driverProfile == null) {
      return;
    }
    try {
      Job job = mergeProfiles(driverProfile, note);
      ProfileFiles files = context.getFiles();
      if (files != null) {
        writeFiles(job, files);
      }
      ArchiveUploader.uploadSummary(applicationId, job);
    } catch (Throwable e) {
      AgentLog.logError("writing the job's report", e);
    }
  }

  private void writeFiles(Job job, ProfileFiles files) {
    boolean first = directory == null;
    try {
      Path reportDirectory =
          directory == null ? claimDirectory(files.getDirectory(), applicationId) : directory;
      directory = reportDirectory;
      ReportFileWriter.write(job, reportDirectory);
      if (first) {
        Path textFile = reportDirectory.resolve(ReportFormat.TEXT.fileName);
        System.err.println("taskprof: the job's report is " + textFile + " (also .json and .html)");
      }
    } catch (IOException e) {
      files.warnCannotWrite(e);
    }
  }

  private Job mergeProfiles(Profile driverProfile, @Nullable String note) throws IOException {
    ProfileBuilder driver = driverProfile.toBuilder();
    stages.getObsoleteStageIds().forEach(driver::removeStage);
    if (note != null) {
      driver.addDiagnostic(note);
    }
    if (cache.getEvictedCount() > 0) {
      driver.addDiagnostic(
          "Earlier executors omitted to limit the driver's memory: "
              + cache.getEvictedCount()
              + ". Their own profiles are complete.");
    }
    JobBuilder job = JobBuilder.createForMaster().add(driver.build());
    for (byte[] encodedProfile : cache.getEncodedProfiles()) {
      job.add(cache.decodeWithKill(encodedProfile));
    }
    return job.build();
  }

  /**
   * Returns {@code directory}, or a new subdirectory if it has another application's report, as
   * happens when client-mode drivers share a working directory.
   */
  static Path claimDirectory(Path directory, String applicationId) throws IOException {
    String name = ProfileFiles.toFileName(applicationId);
    for (int retryCount = 0; ; retryCount++) {
      Path candidate =
          retryCount == 0
              ? directory
              : directory.resolve("report-" + name + (retryCount == 1 ? "" : "-" + retryCount));
      if (Stream.of(ReportFormat.values())
              .noneMatch(format -> Files.exists(candidate.resolve(format.fileName)))
          && Files.createDirectories(candidate)
              .resolve(ReportFormat.TEXT.fileName)
              .toFile()
              .createNewFile()) {
        return candidate;
      }
    }
  }
}
