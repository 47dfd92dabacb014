package io.taskprof.jobs.accuracy;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;

/**
 * Causes page faults by writing to newly allocated native memory. It calls {@code sun.misc.Unsafe}
 * through method handles, because javac warns about a direct reference.
 */
final class PageFaultGenerator {
  private static final long SIZE_BYTES = 40L << 20;
  private static final MethodHandle ALLOCATE = findUnsafeMethod("allocateMemory", long.class);
  private static final MethodHandle PUT = findUnsafeMethod("putByte", long.class, byte.class);
  private static final MethodHandle FREE = findUnsafeMethod("freeMemory", long.class);

  void touchNewPages() {
    try {
      long address = (long) ALLOCATE.invokeExact(SIZE_BYTES);
      for (long offset = 0; offset < SIZE_BYTES; offset += 5 * 4096) {
        PUT.invokeExact(address + offset, (byte) 1);
      }
      FREE.invokeExact(address);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private static MethodHandle findUnsafeMethod(String method, Class<?>... parameters) {
    try {
      Class<?> type = Class.forName("sun.misc.Unsafe");
      Field instance = type.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      return MethodHandles.lookup()
          .unreflect(type.getMethod(method, parameters))
          .bindTo(instance.get(null));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(method, e);
    }
  }
}
