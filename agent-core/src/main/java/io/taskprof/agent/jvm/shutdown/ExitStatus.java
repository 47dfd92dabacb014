package io.taskprof.agent.jvm.shutdown;

import static io.taskprof.agent.jvm.JdkInternals.invokeMethod;

import io.taskprof.agent.jvm.JdkInternals;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the status that the current thread passed to {@code System.exit}, which no API reveals. */
public final class ExitStatus {
  private static final String FRAME = "java.lang.StackWalker$StackFrame";
  private static final String LIVE_FRAME = "java.lang.LiveStackFrame";
  private static final String SLOT = "java.lang.LiveStackFrame$PrimitiveSlot";

  private static volatile @Nullable ShutdownTransformer transformer;

  private ExitStatus() {}

  /** JDK 8 cannot show a frame's arguments. Call before the first shutdown hook is added. */
  public static void installTransformer(Instrumentation instrumentation) {
    if (JdkInternals.getJavaVersion() == 8) {
      ShutdownTransformer added = new ShutdownTransformer();
      instrumentation.addTransformer(added);
      transformer = added;
    }
  }

  /** Call within {@code System.exit}. Returns null if the status is not readable. */
  public static @Nullable Integer readFromCurrentThread(@Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    ShutdownTransformer prepared = transformer;
    if (prepared != null) {
      return prepared.readStatus();
    }
    if (!JdkInternals.hasClass(LIVE_FRAME) || !JdkInternals.canAccess(instrumentation)) {
      return null;
    }
    return readFromStackFrame(instrumentation);
  }

  private static @Nullable Integer readFromStackFrame(@Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    List<Object> frames = new ArrayList<>();
    Object walker = invokeMethod(LIVE_FRAME, "getStackWalker", instrumentation, null);
    Consumer<Object> collect = frames::add;
    walker.getClass().getMethod("forEach", Consumer.class).invoke(walker, collect);
    for (Object frame : frames) {
      if (invokeMethod(FRAME, "getClassName", instrumentation, frame).equals("java.lang.Shutdown")
          && invokeMethod(FRAME, "getMethodName", instrumentation, frame).equals("exit")) {
        Object slot = ((Object[]) invokeMethod(LIVE_FRAME, "getLocals", instrumentation, frame))[0];
        boolean isLong = invokeMethod(SLOT, "size", instrumentation, slot).equals(Long.BYTES);
        String getter = isLong ? "longValue" : "intValue";
        return ((Number) invokeMethod(SLOT, getter, instrumentation, slot)).intValue();
      }
    }
    return null;
  }
}
