package io.taskprof.agent.engine;

import io.taskprof.agent.instrument.MethodSizes;
import io.taskprof.agent.spi.MethodHook;
import io.taskprof.agent.support.AgentLog;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Records whether {@code main} returned or threw. An uncaught-exception handler could be seen and
 * replaced by the task; a {@link MethodHook} adds no member and no stack frame. Create it on the
 * main thread, before the main class loads.
 */
public final class MainMethodHook implements ClassFileTransformer {
  private static final String MAIN = "main";

  private final Thread mainThread = Thread.currentThread();

  /** The internal name of the main class, or of the superclass that may declare {@code main}. */
  private volatile String className;

  /** The number of hooked calls in progress on {@link #mainThread}. */
  private int callDepth;

  private volatile boolean returned;
  private volatile @Nullable Throwable failure;

  /**
   * @param mainClass as the launcher takes it: {@code a.B}, {@code a/B} or {@code module/a.B}
   */
  public MainMethodHook(String mainClass) {
    String suffix = mainClass.substring(mainClass.lastIndexOf('/') + 1);
    className = (suffix.indexOf('.') >= 0 ? suffix : mainClass).replace('.', '/');
  }

  /** False while {@code main} runs, after it threw, and if it could not be hooked. */
  public boolean hasReturned() {
    return returned;
  }

  /** Returns what {@code main} or the static initializer of its class threw, or null. */
  public @Nullable Throwable getFailure() {
    return failure;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (!className.equals(name)
        || loader == null
        || !loader.equals(HookDispatcher.class.getClassLoader())) {
      return null;
    }
    try {
      return insertHooks(classFile);
    } catch (IllegalArgumentException | IndexOutOfBoundsException unsupportedVersionOrSize) {
      return null;
    } catch (Throwable e) {
      AgentLog.logError("inserting a hook in the main method", e);
      return null;
    }
  }

  private byte @Nullable [] insertHooks(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    // Older class files cannot hold the stack map frame that a hook needs.
    if (reader.readUnsignedShort(6) < Opcodes.V1_6) {
      return null;
    }
    MethodHook main = new CallHook(MAIN);
    List<MethodHook> uninserted = new ArrayList<>();
    uninserted.add(main);
    uninserted.add(new CallHook("<clinit>"));
    byte[] hooked = HookClassVisitor.insertHooks(classFile, uninserted);
    if (uninserted.contains(main)) {
      className = reader.getSuperName();
    }
    return MethodSizes.findNewlyHuge(reader, hooked).isEmpty() ? hooked : null;
  }

  /** Allocates nothing, since the heap may be full. */
  private final class CallHook extends MethodHook {
    private final boolean isMain;

    CallHook(String methodName) {
      super(MainMethodHook.this.className, methodName);
      isMain = methodName.equals(MAIN);
    }

    @Override
    public void onEnter(Object self, @Nullable Object[] arguments) {
      if (mainThread.equals(Thread.currentThread())) {
        callDepth++;
      }
    }

    @Override
    public void onExit(Object self, @Nullable Object result, @Nullable Throwable thrown) {
      if (mainThread.equals(Thread.currentThread()) && --callDepth == 0) {
        failure = thrown;
        returned = isMain && thrown == null;
      }
    }
  }
}
