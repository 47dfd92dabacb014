package io.taskprof.jobs.sick;

/**
 * {@code straggler}: has the same input as the other attempts, but one of its requests hangs. With
 * the remedy, that request times out after 100 ms, and the retry succeeds.
 */
public final class Job15Retries {
  private Job15Retries() {}

  public static void main(String[] arguments) throws Exception {
    Job14Checksum.checksum(10);
    awaitResponse(Example.isSick(arguments));
  }

  private static void awaitResponse(boolean sick) throws Exception {
    if (sick) {
      Example.repeat(0, () -> Thread.sleep(400));
    }
    Thread.sleep(sick ? 1_000 : 100);
  }
}
