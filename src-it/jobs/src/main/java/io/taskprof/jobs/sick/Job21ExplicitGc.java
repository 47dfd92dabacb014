package io.taskprof.jobs.sick;

import java.util.Arrays;

/** {@code explicit-gc}: calls {@code System.gc()} after each batch. */
public final class Job21ExplicitGc {
  private static final String[] DICTIONARY = new String[100_000];

  private Job21ExplicitGc() {}

  public static void main(String[] arguments) throws Exception {
    boolean sick = Example.isSick(arguments);
    Arrays.setAll(DICTIONARY, Integer::toString);
    Example.repeat(
        0.8,
        () -> {
          Example.sink = Example.compute(DICTIONARY.length, 5_000_000);
          finishBatch(sick);
        });
  }

  private static void finishBatch(boolean sick) {
    if (sick) {
      System.gc();
    }
  }
}
