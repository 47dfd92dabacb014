package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatBytes;
import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.analysis.CategoryTimes;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.format.Phrases;
import io.taskprof.report.job.JobStage;
import io.taskprof.report.rules.EngineConfig;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleMatches;
import java.util.Collection;

/** Detects stages whose cost per input file is large: an open in Spark, a JVM in MapReduce. */
public final class SmallFilesRule extends HostStageRule {
  private static final double MAX_MEAN_FILE_BYTES = 8 << 20;
  private static final int MIN_SPARK_FILE_COUNT = 100;
  private static final int MIN_MAP_COUNT = 20;
  private static final String INPUT_FORMAT_PACKAGE = "org.apache.hadoop.mapreduce.lib.input.";

  /** The files that some stages read. */
  private static final class InputFiles {
    double count;
    double bytes;

    double getMeanBytes() {
      return bytes / count;
    }
  }

  public SmallFilesRule() {
    super("small-files", ReportView.CPU_STACKS, OverheadType.CPU);
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    if (context.analysis.engine == EngineType.MAPREDUCE) {
      return estimateMapOverheadNanos(stats, context);
    }
    CategoryTimes times = stats.categoryTimes;
    double openNanos =
        times.getCpuNanos(StackCategory.FILE_OPEN)
            + times.getNanos(StackCategory.FILE_OPEN, StackMetric.IO_WAIT)
            + times.getNanos(StackCategory.FILE_OPEN, StackMetric.LOCK_WAIT)
            + times.getNanos(StackCategory.FILE_OPEN, StackMetric.PARK);
    if (openNanos < 0.25 * stats.netWallNanos) {
      return 0;
    }
    InputFiles files = countFiles(stats.stages, context);
    if (files.count == 0) {
      context.addNotMeasured("small-files: only the driver's profile has the number of files.");
    }
    return isSmall(files, MIN_SPARK_FILE_COUNT) ? openNanos : 0;
  }

  private static double estimateMapOverheadNanos(HostStageStats stats, RuleContext context) {
    if (context.job.attemptTotals.count < MIN_MAP_COUNT) {
      return 0;
    }
    InputFiles files = countFiles(stats.stages, context);
    EngineConfig config = new EngineConfig(context);
    if (!isSmall(files, MIN_MAP_COUNT)
        || findCombiningFormat(config).isEmpty()
        // Small splits of large files also give each map little input.
        || config.getNumber(EngineSetting.MAPREDUCE_MAX_SPLIT_BYTES) < 4 * files.getMeanBytes()) {
      return 0;
    }
    JvmOverhead overhead = new JvmOverhead(stats.attempts);
    return overhead.isExcessive() ? overhead.getSavingNanos() : 0;
  }

  private static boolean isSmall(InputFiles files, int minCount) {
    return files.count >= minCount
        && files.bytes > 0
        && files.getMeanBytes() <= MAX_MEAN_FILE_BYTES;
  }

  /** Counts each attempt of a MapReduce stage without shuffle input as one file. */
  private static InputFiles countFiles(Collection<String> stageIds, RuleContext context) {
    InputFiles files = new InputFiles();
    for (JobStage stage : context.job.stages) {
      if (!stageIds.contains(stage.id)) {
        continue;
      }
      if (context.analysis.engine != EngineType.MAPREDUCE) {
        files.count += Phrases.parseDouble(stage.details.getOrDefault(StageInfo.FILES, "0"));
        files.bytes += Phrases.parseDouble(stage.details.getOrDefault(StageInfo.FILE_BYTES, "0"));
      } else if (stage.attemptTotals.getTaskMetric(TaskMetricKeys.SHUFFLE_BYTES_IN) == 0) {
        files.count += (double) stage.attemptTotals.count;
        files.bytes += (double) stage.attemptTotals.getTaskMetric(TaskMetricKeys.BYTES_IN);
      }
    }
    return files;
  }

  /** Returns Hadoop's combining variant of the job's input format, or "" if there is none. */
  private static String findCombiningFormat(EngineConfig config) {
    String format = config.getValue(EngineSetting.MAPREDUCE_INPUT_FORMAT);
    boolean hasVariant =
        Boolean.parseBoolean(config.getValue(EngineSetting.MAPREDUCE_NEW_API))
            && (format.equals(INPUT_FORMAT_PACKAGE + "TextInputFormat")
                || format.equals(INPUT_FORMAT_PACKAGE + "SequenceFileInputFormat"));
    return hasVariant ? "Combine" + format.substring(INPUT_FORMAT_PACKAGE.length()) : "";
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    InputFiles files = countFiles(matches.stages, matches.context);
    String fileText =
        Phrases.formatText(
            "%s files with a mean size of %s",
            formatCount(files.count), formatBytes(files.getMeanBytes()));
    finding
        .evidence("input files", files.count, Unit.COUNT)
        .evidence("mean file size", files.getMeanBytes(), Unit.BYTES);
    if (matches.context.analysis.engine == EngineType.MAPREDUCE) {
      describeMaps(matches, fileText, finding);
    } else {
      describeScan(matches, fileText, finding);
    }
  }

  private static void describeMaps(RuleMatches matches, String fileText, Finding.Builder finding) {
    EngineConfig config = new EngineConfig(matches.context);
    String format = config.getValue(EngineSetting.MAPREDUCE_INPUT_FORMAT);
    finding
        .summary(
            "%s, %s starts one JVM for each of %s.",
            matches.describeLocation(), format.substring(INPUT_FORMAT_PACKAGE.length()), fileText)
        .explanation(
            "Each JVM loads and compiles the same classes. The time lost is the CPU time of JIT"
                + " compilation and outside attempts.")
        .remedy(
            "Use "
                + findCombiningFormat(config)
                + " with mapreduce.input.fileinputformat.split.maxsize=268435456. A mapper that"
                + " casts its split to FileSplit must then read mapreduce.map.input.file instead.");
  }

  private static void describeScan(RuleMatches matches, String fileText, Finding.Builder finding) {
    String callSite = "";
    for (JobStage stage : matches.context.job.stages) {
      String query = stage.details.get(StageInfo.QUERY_CALL_SITE);
      if (query != null && stage.id.equals(matches.stages.get(0))) {
        callSite = " The query is " + query + ".";
      }
    }
    finding
        .summary(
            "%s, tasks spend %s of their time opening %s.%s",
            matches.describeLocation(),
            formatRoundedPercent(
                Math.min(1, matches.lostNanos / matches.computeSum(stats -> stats.netWallNanos))),
            fileText,
            callSite)
        .explanation(
            "Each file costs an open, a copy of the Hadoop configuration and, in Parquet and ORC,"
                + " a footer. Spark already gives each task many files, so no setting removes that"
                + " cost.")
        .remedy(
            "Compact the input into files of about 128 MB: call repartition() in the job that"
                + " writes it.")
        .stacks(matches.selectStacks(StackMetric.USER, StackCategory.FILE_OPEN));
  }
}
