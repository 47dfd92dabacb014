package io.taskprof.jobs.safety;

import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;

/**
 * Retains one kind of memory at a fixed rate until the JVM fails. The arguments are the kind
 * ({@code heap}, {@code direct}, {@code metaspace} or {@code native}), and the number of
 * allocations per second.
 */
public final class MemoryLeaker {
  private static final int BLOCK_BYTES = 64 << 10;
  private static final long TIMEOUT_NANOS = 60_000_000_000L;

  private MemoryLeaker() {}

  public static void main(String[] arguments) throws InterruptedException {
    long intervalNanos = 1_000_000_000L / Long.parseLong(arguments[1]);
    List<Object> retained = new ArrayList<>();
    long startNanos = System.nanoTime();
    for (long ageNanos = 0; ageNanos < TIMEOUT_NANOS; ageNanos = System.nanoTime() - startNanos) {
      while (retained.size() < ageNanos / intervalNanos) {
        retained.add(allocate(arguments[0]));
      }
      Thread.sleep(7);
    }
  }

  private static Object allocate(String kind) {
    switch (kind) {
      case "heap":
        return new byte[BLOCK_BYTES];
      case "direct":
        return ByteBuffer.allocateDirect(BLOCK_BYTES);
      case "metaspace":
        return Proxy.newProxyInstance(
            new URLClassLoader(new URL[0]),
            new Class<?>[] {List.class},
            (proxy, method, values) -> null);
      case "native":
        return new Deflater();
      default:
        throw new IllegalArgumentException("unknown kind of memory " + kind);
    }
  }
}
