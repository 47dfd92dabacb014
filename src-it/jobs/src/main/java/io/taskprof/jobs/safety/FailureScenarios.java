package io.taskprof.jobs.safety;

import java.util.Arrays;

/**
 * Runs {@link Script} with {@code args[1..]}, and then fails in the way that {@code args[0]} names.
 */
public final class FailureScenarios {
  static volatile Object sink = "";

  private FailureScenarios() {}

  /** Inherits its {@code main} method. */
  public static final class Subclass extends Superclass {}

  /** Returns normally. */
  public static class Superclass {
    protected Superclass() {}

    public static void main(String[] args) {
      System.out.println("returning");
    }
  }

  /** Fails before its {@code main} method is called. */
  public static final class FailingInitializer {
    static final int NUMBER = Integer.parseInt("no number");

    private FailingInitializer() {}

    public static void main(String[] args) {
      System.out.println(NUMBER);
    }
  }

  public static void main(String[] args) throws Exception {
    Script.main(Arrays.copyOfRange(args, 1, args.length));
    switch (args[0]) {
      case "custom-handler":
        Thread main = Thread.currentThread();
        System.out.println(main.getUncaughtExceptionHandler().getClass().getName());
        main.setUncaughtExceptionHandler(
            (thread, error) -> System.out.println(error.getStackTrace().length + " frame"));
        throw new IllegalStateException();
      case "oom-in-main":
        // Keeps the JVM alive until the signal arrives.
        new Thread(FailureScenarios::sleepForever).start();
        exceedHeap();
        break;
      case "oom-in-worker":
        new Thread(FailureScenarios::exceedHeap).start();
        sleepForever();
        break;
      default:
        throw new IllegalArgumentException("unknown failure: " + args[0]);
    }
  }

  private static void exceedHeap() {
    sink = new byte[(int) Runtime.getRuntime().maxMemory()];
  }

  private static void sleepForever() {
    try {
      Thread.sleep(Long.MAX_VALUE);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
