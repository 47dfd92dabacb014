package io.taskprof.jobs.sick;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** {@code context-switch-storm}: passes records to a second thread one at a time. */
public final class Job04HandOvers {
  private static final int BATCH_RECORDS = 10_000;

  private Job04HandOvers() {}

  public static void main(String[] arguments) throws Exception {
    int records = Example.isSick(arguments) ? 1 : BATCH_RECORDS;
    BlockingQueue<Integer> batches = new ArrayBlockingQueue<>(1);
    BlockingQueue<Long> results = new ArrayBlockingQueue<>(1);
    Thread worker = new Thread(() -> serve(batches, results), "worker");
    worker.start();
    Example.repeat(
        records == 1 ? 1 : 0,
        () -> {
          for (int done = 0; done < BATCH_RECORDS; done += records) {
            batches.put(records);
            Example.sink = results.take();
          }
        });
    worker.interrupt();
  }

  private static void serve(BlockingQueue<Integer> batches, BlockingQueue<Long> results) {
    try {
      while (true) {
        results.put(Example.compute(1, 200 * batches.take()));
      }
    } catch (InterruptedException finished) {
      Thread.currentThread().interrupt();
    }
  }
}
