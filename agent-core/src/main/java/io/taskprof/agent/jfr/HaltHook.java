package io.taskprof.agent.jfr;

import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.agent.jvm.patch.ClassPatch;
import io.taskprof.agent.support.AgentLog;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Method;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Ends the native recording in {@code Runtime.halt}. Before JDK 17, a JVM that halts while JFR
 * records writes {@code hs_err_pidN.jfr} to the working directory, with unmasked file paths.
 */
final class HaltHook implements Runnable {
  /** The last index of {@code Shutdown.hooks}. The JDK uses 0 to 2. */
  private static final int HOOK_INDEX = 9;

  private static @Nullable HaltHook instance;

  private final Object jvm;
  private final Method endRecording;
  private volatile boolean enabled;

  private HaltHook(Instrumentation instrumentation) throws ReflectiveOperationException {
    Class<?> jvmType = Class.forName("jdk.jfr.internal.JVM");
    jvm = JdkInternals.getMethod(jvmType, "getJVM", instrumentation).invoke(null);
    endRecording = JdkInternals.getMethod(jvmType, "endRecording", instrumentation);
  }

  /** Does nothing on JDK 17 and later, or if {@code instrumentation} is null. */
  static synchronized void enable(@Nullable Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException, UnmodifiableClassException {
    if (instrumentation == null || JdkInternals.getJavaVersion() >= 17) {
      return;
    }
    if (instance == null) {
      HaltHook hook = new HaltHook(instrumentation);
      Class<?> shutdown = Class.forName("java.lang.Shutdown");
      JdkInternals.invokeMethod(
          shutdown.getName(), "add", instrumentation, null, HOOK_INDEX, true, hook);
      instance = hook;
      new ClassPatch() {
        @Override
        protected MethodVisitor patchMethod(String methodName, MethodVisitor writer) {
          return methodName.equals("halt") ? new HookCallInserter(writer) : writer;
        }
      }.redefineClass(instrumentation, shutdown);
    }
    instance.enabled = true;
  }

  /** Restores JFR's emergency dump, for a recording that the task started. */
  static synchronized void disable() {
    if (instance != null) {
      instance.enabled = false;
    }
  }

  /** Takes no Java lock, because {@code halt} must not wait for other threads. */
  @Override
  public void run() {
    try {
      if (enabled) {
        enabled = false;
        endRecording.invoke(jvm);
      }
    } catch (Throwable e) {
      AgentLog.logError("ending the JFR recording", e);
    }
  }

  /** Inserts {@code hooks[HOOK_INDEX].run()} at the start of {@code Shutdown.halt}. */
  private static final class HookCallInserter extends MethodVisitor {
    HookCallInserter(MethodVisitor writer) {
      super(Opcodes.ASM9, writer);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      visitFieldInsn(Opcodes.GETSTATIC, "java/lang/Shutdown", "hooks", "[Ljava/lang/Runnable;");
      visitIntInsn(Opcodes.BIPUSH, HOOK_INDEX);
      visitInsn(Opcodes.AALOAD);
      visitMethodInsn(Opcodes.INVOKEINTERFACE, "java/lang/Runnable", "run", "()V", true);
    }
  }
}
