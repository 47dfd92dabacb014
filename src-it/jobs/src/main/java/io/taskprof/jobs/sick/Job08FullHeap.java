package io.taskprof.jobs.sick;

import java.util.Random;

/**
 * {@code gc-pressure}: keeps a cache of 45 MB, which nearly fills the heap of {@code -Xmx64m}. With
 * the argument {@code healthy} the cache is small. The other remedy is a larger heap.
 */
public final class Job08FullHeap {
  private Job08FullHeap() {}

  public static void main(String[] arguments) throws Exception {
    long[][] cache = new long[Example.isSick(arguments) ? 556_000 : 4_000][];
    Random keys = new Random(1);
    Example.repeat(0.8, () -> refresh(cache, keys));
  }

  private static void refresh(long[][] cache, Random keys) {
    for (int record = 0; record < 10_000; record++) {
      long[] entry = new long[8];
      entry[0] = Example.compute(record, 100);
      cache[keys.nextInt(cache.length)] = entry;
    }
  }
}
