package io.taskprof.agent.hprof;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.FlushContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.AgentOptions;
import io.taskprof.profile.Profile;
import io.taskprof.report.format.UnitFormat;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@code heap=dump}, the JVM's binary dump of the live objects. The dump is logged
 * before {@code profile.out} is written, and created afterwards: it is slow, and a kill during it
 * must not lose the profile.
 */
final class HeapDumper implements RecorderListener {
  /** A dump has wider references than the heap, and newer JDKs write it in parts and merge them. */
  private static final int DISK_BYTES_PER_HEAP_BYTE = 3;

  private static final long HEADROOM_BYTES = 64 << 20;

  private final AgentContext context;
  private final DumpTrigger trigger;
  private @Nullable Path pendingFile;

  /** The last dump of this JVM, which may be replaced without {@code force=y}. */
  private @Nullable Path writtenFile;

  HeapDumper(AgentContext context, DumpTrigger trigger) {
    this.context = context;
    this.trigger = trigger;
    context.setShutdownTimeout(TimeUnit.MINUTES.toMillis(10));
  }

  /** Returns whether {@code file=} names the dump rather than the text profile. */
  static boolean usesFileOption(AgentOptions options, ProfileFiles files) {
    return HprofInstaller.isHeapMode(options, "dump")
        && options.has(AgentOption.FILE)
        && !files.getTextFile().equals(files.getSibling(".txt"))
        && (options.is(AgentOption.FORMAT, "b")
            || files.getTextFile().equals(files.getSibling(".hprof")));
  }

  @Override
  public void onFlush(FlushContext recording, FlushReason reason) {
    ProfileFiles files = context.getFiles();
    AgentOptions options = context.getOptions();
    if (!trigger.isDue() || files == null || !HprofInstaller.isHeapMode(options, "dump")) {
      return;
    }
    Path file = usesFileOption(options, files) ? files.getTextFile() : files.getSibling(".hprof");
    String failureReason = checkPreconditions(file, options);
    if (failureReason == null) {
      pendingFile = file;
      AgentLog.warn(
          "the heap dump is "
              + file
              + "; it holds the task's data and tokens, so only its owner may read it");
    } else {
      AgentLog.warn("no heap dump, because " + failureReason);
    }
  }

  /** Returns the reason why {@code file} cannot be written, or null if it can. */
  private @Nullable String checkPreconditions(Path file, AgentOptions options) {
    if (!JdkInternals.hasClass("com.sun.management.HotSpotDiagnosticMXBean")) {
      return "this runtime lacks the module jdk.management";
    }
    if (options.is(AgentOption.PRIMFIELDS, "n") || options.is(AgentOption.PRIMARRAYS, "n")) {
      return "the JVM cannot omit values from a dump, which primfields=n and primarrays=n require";
    }
    boolean replaceable = file.equals(writtenFile) || options.is(AgentOption.FORCE, "y");
    if (!replaceable && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      return file + " exists; force=y would replace it";
    }
    long freeBytes = file.resolveSibling("").toFile().getUsableSpace();
    if (freeBytes < estimateDumpBytes()) {
      System.gc();
    }
    return freeBytes >= estimateDumpBytes()
        ? null
        : "it may need "
            + UnitFormat.formatBytes((double) estimateDumpBytes())
            + " and its disk has "
            + UnitFormat.formatBytes((double) freeBytes)
            + " free";
  }

  private static long estimateDumpBytes() {
    Runtime runtime = Runtime.getRuntime();
    return DISK_BYTES_PER_HEAP_BYTE * (runtime.totalMemory() - runtime.freeMemory())
        + HEADROOM_BYTES;
  }

  @Override
  public void afterFlush(Profile profile, FlushReason reason) {
    Path file = pendingFile;
    pendingFile = null;
    if (file != null) {
      try {
        writeDump(file);
        writtenFile = file;
      } catch (IOException e) {
        AgentLog.warn("the heap dump failed (" + e.getClass().getName() + ")");
      }
    }
  }

  /**
   * The JVM sets owner-only permissions. It requires the extension {@code .hprof}, and does not
   * overwrite a file.
   */
  private static void writeDump(Path file) throws IOException {
    Path temporaryFile = file.resolveSibling("." + file.getFileName() + ".partial.hprof");
    Files.deleteIfExists(temporaryFile);
    try {
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .dumpHeap(temporaryFile.toString(), true);
      Files.move(temporaryFile, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporaryFile);
    }
  }
}
