package io.taskprof.jobs.sick;

import java.io.IOException;
import java.nio.channels.Selector;

/** {@code busy-poll}: polls a selector in a loop instead of blocking. */
public final class Job05Polling {
  private static final long TIMEOUT_MILLIS = 100;

  private Job05Polling() {}

  public static void main(String[] arguments) throws Exception {
    boolean sick = Example.isSick(arguments);
    try (Selector selector = Selector.open()) {
      Example.repeat(sick ? 3 : 0, () -> await(selector, sick));
    }
  }

  private static void await(Selector selector, boolean sick) throws IOException {
    if (sick) {
      long startNanos = System.nanoTime();
      while (System.nanoTime() - startNanos < TIMEOUT_MILLIS * 1_000_000) {
        for (int i = 0; i < 1_000; i++) {
          selector.selectNow();
        }
      }
    } else {
      selector.select(TIMEOUT_MILLIS);
    }
  }
}
