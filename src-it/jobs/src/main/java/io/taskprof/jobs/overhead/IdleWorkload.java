package io.taskprof.jobs.overhead;

/**
 * Prints {@code RESULT startNanos 0}, in the format of {@link BusyWorkload}, where {@code
 * startNanos} is the monotonic clock at the start of main. Then sleeps for {@code args[0]} ms.
 */
public final class IdleWorkload {
  private IdleWorkload() {}

  public static void main(String[] args) throws InterruptedException {
    long startNanos = System.nanoTime();
    System.out.println("RESULT ".concat(Long.toString(startNanos)).concat(" 0"));
    Thread.sleep(Long.parseLong(args[0]));
  }
}
