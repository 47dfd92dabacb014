package io.taskprof.agent.jvm;

import static io.taskprof.agent.jvm.JdkInternals.invokeMethod;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** Runs {@code jcmd} commands in this JVM, without the MBean server, which is slow to start. */
public final class DiagnosticCommands {
  private DiagnosticCommands() {}

  /** Returns the command's output, or null if this runtime offers no commands. */
  public static @Nullable String runCommand(
      String command, @Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    boolean isJdk8 = JdkInternals.getJavaVersion() == 8;
    String packagePrefix = isJdk8 ? "sun.management." : "com.sun.management.internal.";
    String beanType = packagePrefix + "DiagnosticCommandImpl";
    if (!JdkInternals.hasClass(beanType) || !JdkInternals.canAccess(instrumentation)) {
      return null;
    }
    String provider =
        packagePrefix + (isJdk8 ? "ManagementFactoryHelper" : "PlatformMBeanProviderImpl");
    // Initialising this class loads the native library.
    Class.forName(provider);
    Object bean =
        invokeMethod(
            isJdk8 ? provider : beanType, "getDiagnosticCommandMBean", instrumentation, null);
    return bean == null
        ? null
        : (String)
            invokeMethod(beanType, "executeDiagnosticCommand", instrumentation, bean, command);
  }
}
