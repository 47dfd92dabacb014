package io.taskprof.jobs.page;

import java.math.BigInteger;
import java.util.concurrent.TimeUnit;

/** Alternates between computing and sleeping until it is killed, for at most two minutes. */
public final class LongRunningJob {
  private LongRunningJob() {}

  public static void main(String[] arguments) throws InterruptedException {
    long deadlineNanos = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    for (BigInteger prime = BigInteger.ONE.shiftLeft(200); System.nanoTime() < deadlineNanos; ) {
      prime = prime.nextProbablePrime();
      Thread.sleep(10);
    }
  }
}
