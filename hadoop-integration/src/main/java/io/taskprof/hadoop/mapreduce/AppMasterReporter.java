package io.taskprof.hadoop.mapreduce;

import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.agent.output.ReportFileWriter;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.FlushContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.agent.upload.ArchiveUploader;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileSink;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StageInfo;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.job.JobBuilder;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.v2.api.records.TaskType;
import org.apache.hadoop.mapreduce.v2.app.MRAppMaster;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.job.Task;
import org.apache.hadoop.mapreduce.v2.app.job.TaskAttempt;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.jspecify.annotations.Nullable;

/**
 * Writes the job's report in the application master. The job's end waits only until the last
 * profiles are read. The report is written during the 5 s that every application master sleeps
 * before it exits.
 */
final class AppMasterReporter implements RecorderListener {
  private static final long COLLECT_TIMEOUT_MILLIS = 2_000;
  private static final long REPORT_TIMEOUT_MILLIS = 8_000;

  /** The tasks' counters may use 1/8 of the heap; {@link JobBuilder} bounds the other data. */
  private static final int HEAP_BUDGET_DIVISOR = 8;

  private final AgentContext context;
  private final MRAppMaster master;
  private final JobBuilder profiles = JobBuilder.createForMaster();
  private final StagingProfileCollector collector;

  private volatile boolean jobEnded;
  private volatile long jobEndNanos;

  // Confined to the recorder thread.
  private boolean stagesRecorded;
  private @Nullable ProfilerThread reportThread;
  private long flushStartNanos;

  AppMasterReporter(AgentContext context, Object appMaster)
      throws IOException, ReflectiveOperationException {
    this.context = context;
    master = (MRAppMaster) appMaster;
    Configuration conf = master.getConfig();
    JobProperties.recordJob(context, conf, master.getAppID().toString(), "master");
    JobProperties.recordMasterContainer(context, conf);
    ArchiveUploader.start(context, conf);
    collector =
        new StagingProfileCollector(
            StagingProfileStore.getDirectory(conf),
            profiles,
            Runtime.getRuntime().maxMemory() / HEAP_BUDGET_DIVISOR);
    collector.start();
    context.markIncludedInJobReport();
  }

  /** Call this while the staging directory still exists. */
  void endJob() {
    jobEndNanos = System.nanoTime();
    if (!collector.finish(COLLECT_TIMEOUT_MILLIS)) {
      AgentLog.warn("the staging directory was slow to read, so the report may lack attempts");
    }
    jobEnded = true;
    context.requestFlush();
    logElapsedTime("the report delayed the job's end by ");
  }

  /**
   * Also handles an application master that is killed or aborts, and so never calls {@link
   * #endJob}.
   */
  @Override
  public void onFlush(FlushContext recording, FlushReason reason) {
    flushStartNanos = System.nanoTime();
    if (!stagesRecorded && (jobEnded || reason == FlushReason.EXIT)) {
      stagesRecorded = true;
      for (Job job : master.getContext().getAllJobs().values()) {
        Set<String> hosts = new HashSet<>();
        recordStage(recording.getSink(), job, TaskType.MAP, hosts);
        recordStage(recording.getSink(), job, TaskType.REDUCE, hosts);
        recording
            .getSink()
            .putProperties(
                Collections.singletonMap(
                    PropertyKeys.APPLICATION_HOSTS, Integer.toString(hosts.size())));
      }
    }
  }

  @Override
  public void afterFlush(Profile masterProfile, FlushReason reason) {
    if (!stagesRecorded) {
      return;
    }
    if (reportThread == null) {
      reportThread = ProfilerThread.startTask("report", () -> writeReport(masterProfile));
    }
    // The upload for the option copy may have used part of the timeout.
    long remainingMillis =
        Math.max(0, REPORT_TIMEOUT_MILLIS - (System.nanoTime() - flushStartNanos) / 1_000_000);
    if (reason == FlushReason.EXIT && !reportThread.awaitTermination(remainingMillis)) {
      AgentLog.warn("the job's report took too long; 'taskprof report' makes it from the logs");
    }
  }

  private void writeReport(Profile masterProfile) throws IOException {
    io.taskprof.report.job.Job job = profiles.add(masterProfile).build();
    ProfileFiles files = context.getFiles();
    try {
      if (files != null) {
        ReportFileWriter.write(job, files.getDirectory());
        logElapsedTime("the report was complete after ");
      }
    } finally {
      ArchiveUploader.uploadSummary(master.getAppID().toString(), job);
    }
  }

  private void logElapsedTime(String event) {
    if (jobEnded && context.getOptions().is(AgentOption.VERBOSE, "y")) {
      System.err.println(
          "taskprof: "
              + event
              + UnitFormat.formatNanos((double) (System.nanoTime() - jobEndNanos)));
    }
  }

  /** Records the number of attempts that got a container, and adds their hosts to {@code hosts}. */
  private static void recordStage(ProfileSink sink, Job job, TaskType type, Set<String> hosts) {
    long launchedCount = 0;
    Map<String, Integer> countsByState = new TreeMap<>();
    for (Task task : job.getTasks(type).values()) {
      for (TaskAttempt attempt : task.getAttempts().values()) {
        NodeId node = attempt.getNodeId();
        if (node != null && attempt.getLaunchTime() != 0) {
          launchedCount++;
          hosts.add(node.getHost());
          countsByState.merge(toLowerCase(attempt.getState()), 1, Integer::sum);
        }
      }
    }
    // Hadoop's states differ from the JVMs' outcomes: a timed-out attempt is failed here, killed
    // there.
    countsByState.remove("succeeded");
    Map<String, String> details = new TreeMap<>();
    countsByState.forEach(
        (state, count) -> details.put("counted by MapReduce as " + state, count.toString()));
    if (launchedCount > 0) {
      sink.putStage(new StageInfo(toLowerCase(type), "", launchedCount, details));
    }
  }

  private static String toLowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
