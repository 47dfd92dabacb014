package io.taskprof.report.rules.task;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.FrameOrigin;
import org.jspecify.annotations.Nullable;

/** What a stack of a Spark driver does. */
enum DriverActivity {
  /** Work that an application does once, whatever its code. */
  START_UP(
      "",
      "java.lang.ClassLoader.loadClass",
      "java.lang.Class.forName0",
      "java.lang.invoke.MethodHandleNatives.",
      "org.apache.spark.SparkContext.<init>",
      "org.apache.spark.SparkContext.stop"),
  LISTING(
      "lists input files",
      "org.apache.spark.sql.execution.datasources.InMemoryFileIndex",
      "org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex",
      "org.apache.spark.util.HadoopFSUtils",
      "org.apache.spark.deploy.SparkHadoopUtil.globPath",
      "org.apache.hadoop.mapred.FileInputFormat.getSplits",
      "org.apache.hadoop.mapreduce.lib.input.FileInputFormat.getSplits"),
  PLANNING(
      "plans queries",
      "org.apache.spark.sql.catalyst.analysis.",
      "org.apache.spark.sql.catalyst.optimizer.",
      "org.apache.spark.sql.catalyst.parser.",
      "org.apache.spark.sql.catalyst.planning.",
      "org.apache.spark.sql.catalyst.plans.",
      "org.apache.spark.sql.catalyst.rules.",
      "org.apache.spark.sql.catalyst.trees.",
      "org.apache.spark.sql.catalyst.expressions.codegen.Code",
      "org.apache.spark.sql.execution.QueryExecution"),
  COLLECTING(
      "converts collected rows",
      "org.apache.spark.sql.Dataset.collectFromPlan",
      "org.apache.spark.sql.classic.Dataset.collectFromPlan",
      "org.apache.spark.sql.execution.SparkPlan.executeCollect",
      "org.apache.spark.api.python.PythonRDD$.writeIteratorToStream"),
  JOB_CODE("runs the job's own code"),
  /** Its prefixes are execution steps that planning frames may call. */
  OTHER(
      "",
      "org.apache.spark.sql.execution.SQLExecution",
      "org.apache.spark.sql.execution.exchange.BroadcastExchangeExec");

  private static final String SPARK_PREFIX = "org.apache.spark.";
  private static final String STREAMING_PREFIX = SPARK_PREFIX + "sql.execution.streaming.";

  /** Completes "the driver ...". Empty if no remedy removes this activity. */
  final String description;

  @SuppressWarnings("ImmutableEnumChecker") // The array is never modified.
  private final String[] framePrefixes;

  DriverActivity(String description, String... framePrefixes) {
    this.description = description;
    this.framePrefixes = framePrefixes;
  }

  /**
   * The innermost frame with a known prefix decides, because collecting plans and planning lists.
   * Any start-up frame has precedence. Planning a micro-batch is unavoidable, and {@link #OTHER}.
   */
  static DriverActivity classify(CallStack stack) {
    DriverActivity innermost = null;
    boolean isStreaming = false;
    boolean isInJobCode = false;
    boolean hasSparkCallee = false;
    for (CallStack node = stack; !node.isEmpty(); node = node.getCaller()) {
      DriverActivity activity = findByPrefix(node.frame);
      if (activity == START_UP || node.frame.endsWith("<clinit>")) {
        return START_UP;
      }
      innermost = innermost == null ? activity : innermost;
      isStreaming |= node.frame.startsWith(STREAMING_PREFIX);
      if (FrameOrigin.of(node.frame) == FrameOrigin.JOB) {
        isInJobCode = !hasSparkCallee;
      } else {
        hasSparkCallee |= node.frame.startsWith(SPARK_PREFIX);
      }
    }
    if (innermost == null || innermost == OTHER) {
      // A truncated stack may have lost the Spark frames that called a library.
      return isInJobCode && !stack.hasFrame(CallStack.TRUNCATED) ? JOB_CODE : OTHER;
    }
    return isStreaming && innermost == PLANNING ? OTHER : innermost;
  }

  private static @Nullable DriverActivity findByPrefix(String frame) {
    for (DriverActivity activity : values()) {
      if (FrameNames.startsWithAny(frame, activity.framePrefixes)) {
        return activity;
      }
    }
    return null;
  }

  /**
   * Returns the application's call into Spark, as in {@code Dataset.withColumn, called by
   * com.acme.Job.main}. Returns the innermost method of the job if it does not call Spark, and the
   * empty string if {@code stack} has neither.
   */
  static String describeCallSite(CallStack stack) {
    String caller = "";
    for (String frame : stack.getFrames()) {
      if (frame.startsWith("py4j.")) {
        caller = "Python code";
      } else if (FrameOrigin.of(frame) == FrameOrigin.JOB) {
        caller = frame;
      } else if (!caller.isEmpty() && frame.startsWith(SPARK_PREFIX)) {
        int classIndex = frame.lastIndexOf('.', frame.lastIndexOf('.') - 1) + 1;
        return frame.substring(classIndex) + ", called by " + caller;
      }
    }
    return caller;
  }
}
