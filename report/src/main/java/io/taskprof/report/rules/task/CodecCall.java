package io.taskprof.report.rules.task;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.FrameOrigin;
import io.taskprof.report.analysis.StackCategory;
import java.util.Locale;

/**
 * The codec that a stack of {@link StackCategory#COMPRESSION} runs, and on which data. Immutable.
 */
final class CodecCall {
  enum Codec {
    GZIP,
    BZIP2,
    ZSTD
  }

  /** The data that a codec processes, identified by the frames that call the codec. */
  enum Data {
    PARQUET("Parquet output", "org.apache.parquet."),
    ORC("ORC output", "org.apache.orc.", "org.apache.hadoop.hive.ql.io.orc."),
    MAP_OUTPUT(
        "map output",
        "org.apache.hadoop.mapred.IFile",
        "org.apache.hadoop.mapreduce.task.reduce.",
        "org.apache.tez.runtime.library.common."),
    /** Also spills, cached blocks and broadcasts, which have the same codec. */
    SHUFFLE(
        "shuffle data",
        "org.apache.spark.storage.",
        "org.apache.spark.shuffle.",
        "org.apache.spark.serializer.",
        "org.apache.spark.sql.execution.UnsafeRowSerializer"),
    FILES(
        "files",
        "org.apache.avro.",
        "org.apache.hadoop.io.SequenceFile",
        "org.apache.hadoop.mapred.LineRecordReader",
        "org.apache.hadoop.mapred.TextOutputFormat",
        "org.apache.hadoop.mapreduce.lib.input.",
        "org.apache.hadoop.mapreduce.lib.output.",
        "org.apache.spark.sql.execution.datasources."),
    /** The job's own code calls the codec. */
    JOB(""),
    UNKNOWN("");

    final String description;

    @SuppressWarnings("ImmutableEnumChecker") // Never modified.
    private final String[] callerPrefixes;

    Data(String description, String... callerPrefixes) {
      this.description = description;
      this.callerPrefixes = callerPrefixes;
    }
  }

  final Codec codec;
  final Data data;
  final boolean isDecompression;

  /** The frame that identifies {@link #data}; empty if that is unknown. */
  final String caller;

  private CodecCall(String codecFrame, Data data, String caller) {
    codec =
        codecFrame.contains(".bzip2.")
            ? Codec.BZIP2
            : codecFrame.contains(".zstd.") ? Codec.ZSTD : Codec.GZIP;
    isDecompression = codecFrame.contains("InputStream.") || codecFrame.contains("Decompressor.");
    this.data = data;
    this.caller = caller;
  }

  static CodecCall fromStack(CallStack stack) {
    CallStack codecNode = stack;
    while (!codecNode.isEmpty() && !StackCategory.COMPRESSION.hasFrame(codecNode.frame)) {
      codecNode = codecNode.getCaller();
    }
    String jobFrame = "";
    for (CallStack node = codecNode; !node.isEmpty(); node = node.getCaller()) {
      for (Data data : Data.values()) {
        if (FrameNames.startsWithAny(node.frame, data.callerPrefixes)) {
          return new CodecCall(codecNode.frame, data, node.frame);
        }
      }
      if (FrameOrigin.of(node.frame) == FrameOrigin.JOB) {
        jobFrame = jobFrame.isEmpty() ? node.frame : jobFrame;
        if (!isSerializationCallback(node.frame)) {
          break;
        }
      }
    }
    return new CodecCall(codecNode.frame, jobFrame.isEmpty() ? Data.UNKNOWN : Data.JOB, jobFrame);
  }

  /** An engine passes its own compressed stream to these methods of a job's record class. */
  private static boolean isSerializationCallback(String frame) {
    return frame.endsWith(".write")
        || frame.endsWith(".writeObject")
        || frame.endsWith(".writeExternal")
        || frame.endsWith(".readFields");
  }

  /** Returns for example {@code gzip compression of map output}. */
  String describeActivity() {
    return codec.name().toLowerCase(Locale.ROOT)
        + (isDecompression ? " decompression" : " compression")
        + (data.description.isEmpty() ? "" : " of " + data.description);
  }
}
