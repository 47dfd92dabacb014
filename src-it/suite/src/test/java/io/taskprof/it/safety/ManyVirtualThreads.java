package io.taskprof.it.safety;

import io.taskprof.jobs.safety.Script;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Runs 300,000 virtual threads, 200 at a time, after the {@link Script} in its arguments. */
final class ManyVirtualThreads {
  static volatile long sink;

  private ManyVirtualThreads() {}

  static void main(String[] args) throws Exception {
    Script.main(args);
    Semaphore permits = new Semaphore(200);
    try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 300_000; i++) {
        permits.acquire();
        executor.execute(() -> {
          compute();
          permits.release();
        });
      }
    }
  }

  private static void compute() {
    long value = sink;
    for (int i = 0; i < 3_000; i++) {
      value = value * 31 + i;
    }
    sink = value;
  }
}
