package io.taskprof.agent.jfr;

import io.taskprof.agent.jvm.HeapMetrics;
import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.agent.jvm.patch.JdkPatches;
import io.taskprof.agent.jvm.shutdown.ShutdownSequence;
import io.taskprof.agent.output.PrivateFiles;
import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.agent.sampling.Sampler;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.support.AgentLog;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts JFR if its preconditions hold, and otherwise logs the one that does not. */
public final class JfrSamplerFactory {
  static final String OTHER_RECORDING_REASON =
      "this JVM has a JFR recording of its own, which taskprof does not modify";
  static final String NO_JFR_REASON = "this JVM has no JFR";

  /** Far more than the size of a dump. JFR aborts the JVM if the disk fills while it writes. */
  static final long MIN_FREE_DISK_BYTES = 64L << 20;

  private static final long MIN_FREE_HEAP_BYTES = 32L << 20;

  /** JFR's classes take 3 to 5 MB, and the task has yet to load most of its own. */
  private static final long MIN_FREE_METASPACE_BYTES = 32L << 20;

  private JfrSamplerFactory() {}

  /** Returns null if JFR cannot be used. Takes about 0.5 s. */
  public static @Nullable Sampler startSampler(AgentContext context) {
    List<String> flags = ManagementFactory.getRuntimeMXBean().getInputArguments();
    File tempDirectory = selectTempDirectory(context);
    String failureReason = findFailureReason(flags);
    if (failureReason != null) {
      warnFallback(failureReason);
      return null;
    } else if (tempDirectory == null) {
      warnFallback("JFR has no writable directory with the 64 MB free that it needs");
      return null;
    }
    try {
      CompilerDirectives.excludeProfilerFromC2(tempDirectory, flags, context.getInstrumentation());
    } catch (Throwable e) {
      AgentLog.logError("limiting the compilation of taskprof", e);
    }
    try {
      JdkPatches.installForJfr(context.getInstrumentation());
      return JfrSampler.start(context, tempDirectory);
    } catch (Throwable e) {
      if (!ShutdownSequence.isExiting()) {
        AgentLog.logError(
            "starting JFR",
            e instanceof InvocationTargetException && e.getCause() != null ? e.getCause() : e);
      }
      return null;
    }
  }

  /** Logs that JFR is not used, or no longer, because of {@code reason}. */
  static void warnFallback(String reason) {
    AgentLog.warn(
        reason + "; stacks come from thread dumps, which are less accurate and show no allocation");
  }

  static void warnCannotReserve(File directory, IOException cause) {
    String detail = PrivateFiles.describeFailure(cause);
    warnFallback("cannot reserve space for JFR in " + directory + " (" + detail + ")");
  }

  static boolean hasFreeSpace(File directory) {
    return directory.canWrite() && directory.getUsableSpace() >= MIN_FREE_DISK_BYTES;
  }

  private static @Nullable String findFailureReason(List<String> flags) {
    if (!JdkInternals.hasClass("jdk.jfr.FlightRecorder") || flags.contains("-XX:-FlightRecorder")) {
      return NO_JFR_REASON;
    } else if (flags.stream().anyMatch(JfrSamplerFactory::isRecordingFlag)) {
      return OTHER_RECORDING_REASON;
    } else if (HeapMetrics.getFreeHeapBytes() < MIN_FREE_HEAP_BYTES) {
      return "the heap has less than the 32 MB free that JFR needs";
    } else if (HeapMetrics.getFreeMetaspaceBytes() < MIN_FREE_METASPACE_BYTES) {
      return "the metaspace limit leaves less than the 32 MB free that JFR needs";
    }
    return null;
  }

  private static boolean isRecordingFlag(String flag) {
    return flag.startsWith("-XX:StartFlightRecording")
        || (flag.startsWith("-XX:FlightRecorderOptions") && flag.contains("repository="));
  }

  private static @Nullable File selectTempDirectory(AgentContext context) {
    File systemTempDirectory = new File(System.getProperty("java.io.tmpdir", "/tmp"));
    ProfileFiles files = context.getFiles();
    if (hasFreeSpace(systemTempDirectory)) {
      return systemTempDirectory;
    }
    return files != null && hasFreeSpace(files.getDirectory().toFile())
        ? files.getDirectory().toFile()
        : null;
  }
}
