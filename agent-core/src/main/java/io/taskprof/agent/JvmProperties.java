package io.taskprof.agent;

import io.taskprof.agent.jvm.Environment;
import io.taskprof.agent.jvm.HeapMetrics;
import io.taskprof.agent.jvm.VmOptions;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.AgentOptions;
import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.PropertyKeys;
import java.io.File;
import java.io.IOException;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Reads the allow-listed properties that identify this JVM. */
final class JvmProperties {
  private JvmProperties() {}

  /**
   * Returns the main class or jar from the command line, without the arguments, which may be
   * secret.
   */
  static String getLaunchTarget() {
    String command = System.getProperty("sun.java.command", "");
    String classPath = System.getProperty("java.class.path", "");
    if (!classPath.isEmpty() && (command + " ").startsWith(classPath + " ")) {
      return classPath;
    }
    int spaceIndex = command.indexOf(' ');
    return command.isEmpty() ? "java" : spaceIndex < 0 ? command : command.substring(0, spaceIndex);
  }

  static void recordAll(AgentContext context, long pid) throws IOException {
    context.setProperty(PropertyKeys.PID, Long.toString(pid));
    context.setProperty(PropertyKeys.CONTAINER, Environment.getVariable("CONTAINER_ID"));
    context.setProperty(PropertyKeys.JAVA_VERSION, System.getProperty("java.version"));
    context.setProperty(
        PropertyKeys.MAX_HEAP_BYTES, Long.toString(Runtime.getRuntime().maxMemory()));
    context.setProperty(PropertyKeys.XMX_BYTES, VmOptions.getValue("MaxHeapSize"));
    context.setProperty(PropertyKeys.XMS_BYTES, VmOptions.getExplicitValue("InitialHeapSize"));
    context.setProperty(PropertyKeys.GC_THREADS, VmOptions.getValue("ParallelGCThreads"));
    context.setProperty(PropertyKeys.MAX_DIRECT_BYTES, VmOptions.getValue("MaxDirectMemorySize"));
    if (HeapMetrics.getMaxMetaspaceBytes() >= 0) {
      context.setProperty(
          PropertyKeys.MAX_METASPACE_BYTES, Long.toString(HeapMetrics.getMaxMetaspaceBytes()));
    }
    if (exitsOnOutOfMemory()) {
      context.setProperty(PropertyKeys.EXITS_ON_OUT_OF_MEMORY, "true");
    }
    context.setProperty(
        PropertyKeys.JVM_CORES, Integer.toString(Runtime.getRuntime().availableProcessors()));
    context.setProperty(PropertyKeys.COLLECTORS, HeapMetrics.getCollectorNames());
    if (System.getProperty("java.vm.info", "").startsWith("interpreted mode")) {
      context.setProperty(PropertyKeys.INTERPRETER_ONLY, "true");
    }
  }

  private static boolean exitsOnOutOfMemory() {
    String command = VmOptions.getValue("OnOutOfMemoryError");
    return "true".equals(VmOptions.getValue("ExitOnOutOfMemoryError"))
        || "true".equals(VmOptions.getValue("CrashOnOutOfMemoryError"))
        || (command != null && command.contains("kill -9"));
  }

  /** Returns the main class, reading the manifest if {@code launchTarget} is a jar. */
  static String resolveMainClass(String launchTarget) throws IOException {
    if (!launchTarget.equals(System.getProperty("java.class.path"))
        || !new File(launchTarget).isFile()) {
      return launchTarget;
    }
    try (JarFile jar = new JarFile(launchTarget, false)) {
      Manifest manifest = jar.getManifest();
      String name = manifest == null ? null : manifest.getMainAttributes().getValue("Main-Class");
      return name == null ? launchTarget : name;
    }
  }

  /**
   * Returns the host name from the option {@code host} or from YARN, or null. It overrides an
   * engine's.
   */
  static @Nullable String getConfiguredHost(AgentOptions options) {
    return options.has(AgentOption.HOST)
        ? options.getString(AgentOption.HOST)
        : Environment.getVariable("NM_HOST");
  }

  /** Does not query DNS, which may take seconds. */
  static String readKernelHost(ProcReader proc) {
    String name = proc.readText("/proc/sys/kernel/hostname");
    if (name == null) {
      name = Environment.getVariable("HOSTNAME");
    }
    return name == null ? "localhost" : name;
  }
}
