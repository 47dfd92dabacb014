package io.taskprof.agent.jvm.patch;

import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.ProfilerThread;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import org.jspecify.annotations.Nullable;

/**
 * Patches the JDK classes that taskprof needs and whose side effects the task could observe. The
 * JDK reads {@code user.timezone} at the first use of the default time zone, {@code
 * java.net.preferIPv4Stack} at the first use of a socket or a file channel, and so on. A task may
 * set such a property until then. {@link JdkClassPatcher} lists the replacements.
 */
public final class JdkPatches implements ClassFileTransformer {
  private static @Nullable Instrumentation pendingSortPatch;
  private static boolean isInstalledForJfr;

  private final List<String> classNames;

  private JdkPatches(String... classNames) {
    this.classNames = Arrays.asList(classNames);
  }

  /**
   * Call before any thread of the profiler starts.
   *
   * @param isEngine whether an engine starts this JVM; it sorts and formats before any code of the
   *     task runs
   */
  public static synchronized void install(Instrumentation instrumentation, boolean isEngine) {
    // JDK 8 finds its MXBeans differently, and JDK 24 has removed the permission checks.
    if (JdkInternals.getJavaVersion() > 8 && JdkInternals.getJavaVersion() < 24) {
      instrumentation.addTransformer(
          new JdkPatches("java/lang/management/ManagementFactory$PlatformMBeanFinder"));
    }
    if (JdkInternals.getJavaVersion() == 8 && !isEngine) {
      instrumentation.addTransformer(
          new JdkPatches("java/lang/invoke/TypeConvertingMethodAdapter"));
    }
    pendingSortPatch = isEngine ? null : instrumentation;
    ProfilerThread.setStartupAction(
        new Runnable() {
          @Override
          public void run() {
            applyPending();
          }
        });
  }

  /** Does the part of {@link #install} that would delay {@code main}, once. */
  public static synchronized void applyPending() {
    Instrumentation instrumentation = pendingSortPatch;
    pendingSortPatch = null;
    try {
      if (instrumentation != null) {
        SortPatch.apply(instrumentation);
      }
    } catch (Throwable e) {
      AgentLog.logError("patching java.util.Arrays", e);
    }
  }

  /** Call before JFR starts. Does nothing if {@code instrumentation} is null. */
  public static synchronized void installForJfr(@Nullable Instrumentation instrumentation) {
    if (instrumentation != null && !isInstalledForJfr) {
      isInstalledForJfr = true;
      instrumentation.addTransformer(
          new JdkPatches(
              "jdk/internal/event/JFRTracing",
              "jdk/jfr/events/DirectBufferStatisticsEvent",
              "jdk/jfr/internal/JDKEvents",
              "jdk/jfr/internal/MetadataDescriptor",
              "jdk/jfr/internal/PlatformRecorder",
              "jdk/jfr/internal/Repository",
              "jdk/jfr/internal/RepositoryChunk",
              "jdk/jfr/internal/SecuritySupport",
              "jdk/jfr/internal/Utils",
              "jdk/jfr/internal/instrument/JDKEvents"));
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String className,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (loader != null || className == null || !classNames.contains(className)) {
      return null;
    }
    try {
      return new JdkClassPatcher(className).patchClass(new ClassReader(classFile));
    } catch (Throwable e) {
      AgentLog.logError("patching " + className, e);
      return null;
    }
  }
}
