package io.taskprof.jobs.sick;

import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** {@code page-fault-churn}: allocates a native buffer for each batch, and frees it. */
public final class Job02FreshMemory {
  /** Above malloc's mmap threshold, so that each free returns the pages to the OS. */
  private static final long BUFFER_BYTES = 40 << 20;

  private Job02FreshMemory() {}

  public static void main(String[] arguments) throws Exception {
    boolean sick = Example.isSick(arguments);
    Class<?> unsafe = Class.forName("sun.misc.Unsafe");
    Field instance = unsafe.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object memory = instance.get(null);
    Method malloc = unsafe.getMethod("allocateMemory", long.class);
    Method put = unsafe.getMethod("putLong", long.class, long.class);
    Method free = unsafe.getMethod("freeMemory", long.class);
    Object reusedBuffer = malloc.invoke(memory, BUFFER_BYTES);
    Example.repeat(
        2,
        () -> {
          long buffer = (Long) (sick ? malloc.invoke(memory, BUFFER_BYTES) : reusedBuffer);
          for (long offset = 0; offset < BUFFER_BYTES; offset += 4096) {
            put.invoke(memory, buffer + offset, Example.compute(offset, 200));
          }
          if (sick) {
            free.invoke(memory, buffer);
          }
        });
  }
}
