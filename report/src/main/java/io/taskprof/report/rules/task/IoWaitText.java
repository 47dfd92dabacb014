package io.taskprof.report.rules.task;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.EngineType;
import io.taskprof.report.analysis.WaitTarget;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.RuleContext;

/** The subject and the remedy of {@link IoWaitRule}'s finding for each {@link WaitTarget}. */
final class IoWaitText {
  private IoWaitText() {}

  static String describeTarget(WaitTarget target) {
    switch (target) {
      case DNS:
        return "DNS lookups";
      case ENTROPY:
        return "the kernel's entropy source";
      case CHILD_PROCESS:
        return "a child process or a pipe";
      case SOCKET:
        return "socket I/O";
      default:
        return "disk I/O";
    }
  }

  static String describeRemedy(WaitTarget target, FindingStacks stacks, RuleContext context) {
    CallStack stack = stacks.getTopStack();
    switch (target) {
      case DNS:
        return stack.hasFrame("java.net.InetAddress.getLocalHost")
            ? "Add each affected host's own name to its /etc/hosts."
            : "Add the hosts that the tasks look up to /etc/hosts, so that no name server is queried.";
      case ENTROPY:
        return stack.hasFrame("sun.security.provider.NativePRNG$Blocking")
            ? "Replace SecureRandom.getInstanceStrong() with new SecureRandom(), and call nextBytes."
            : "Add -Djava.security.egd=file:/dev/./urandom to the tasks' JVM options.";
      case CHILD_PROCESS:
        return "Let the other process work concurrently: pass it many records before waiting for a result.";
      case SOCKET:
        return stack.hasFrame("org.apache.hadoop.hdfs.", "org.apache.hadoop.fs.")
            ? "Overlap the waits for the remote file system: run more concurrent tasks per core."
            : "Send the requests in batches, so that many records share one round trip.";
      default:
        return describeDiskRemedy(stack, context);
    }
  }

  private static String describeDiskRemedy(CallStack stack, RuleContext context) {
    if (stack.hasFrame(
        "java.io.FileDescriptor.sync",
        "sun.nio.ch.FileChannelImpl.force",
        "java.nio.MappedByteBuffer.force")) {
      return "Sync each file once, before it is closed.";
    }
    String defaultRemedy =
        "Move the files to a faster disk; `iostat -x 5` shows which disk is busy.";
    // Only the files of shuffles and cached blocks are in the engine's local directories.
    return stack.hasFrame(
            "org.apache.spark.storage.",
            "org.apache.spark.shuffle.",
            "org.apache.hadoop.mapred.IFile",
            "org.apache.tez.runtime.library.common.")
        ? EngineText.withDefault(defaultRemedy)
            .withYarn(
                "Ask the administrator to spread yarn.nodemanager.local-dirs over more or faster disks.")
            .withKubernetes("Mount a faster volume whose name starts with spark-local-dir-.")
            .with(EngineType.SPARK, "Spread SPARK_LOCAL_DIRS over more or faster disks.")
            .select(context)
        : defaultRemedy;
  }
}
