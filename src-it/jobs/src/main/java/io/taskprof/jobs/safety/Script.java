package io.taskprof.jobs.safety;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Iterator;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.LogManager;
import java.util.regex.Pattern;

/** Runs the steps that its arguments name, in order, and then prints {@code done}. */
public final class Script {
  private static final long TIMEOUT_NANOS = 180_000_000_000L;

  static volatile double sink;

  private Script() {}

  /** A log manager that an application selects in its main method. */
  public static final class CustomLogManager extends LogManager {}

  public static void main(String[] args) throws Exception {
    for (Iterator<String> arguments = Arrays.asList(args).iterator(); arguments.hasNext(); ) {
      runStep(arguments.next(), arguments);
    }
    System.out.println("done");
  }

  private static void runStep(String step, Iterator<String> arguments) throws Exception {
    switch (step) {
      case "print":
        System.out.println(arguments.next());
        break;

      case "sleep":
        Thread.sleep(Long.parseLong(arguments.next()));
        break;
      case "sleep-repeatedly":
        sleepRepeatedly(Integer.parseInt(arguments.next()));
        break;
      case "wait-until":
        waitUntilMatches(
            new File(arguments.next()), Pattern.compile(arguments.next(), Pattern.DOTALL));
        break;
      case "compute":
        compute(Long.parseLong(arguments.next()));
        break;
      case "exit":
        System.exit(Integer.parseInt(arguments.next()));
        break;
      case "halt":
        Runtime.getRuntime().halt(Integer.parseInt(arguments.next()));
        break;
      case "throw":
        throw new IllegalStateException(arguments.next());
      case "slow-hook":
        Runtime.getRuntime().addShutdownHook(new Thread(Script::delayShutdown));
        break;
      case "set-log-manager":
        System.setProperty("java.util.logging.manager", CustomLogManager.class.getName());
        System.out.println(LogManager.getLogManager().getClass().getSimpleName());
        break;
      case "short-lived-threads":
        CpuLoadSteps.runShortLivedThreads();
        break;
      case "attempts":
        CpuLoadSteps.runAttempts();
        break;
      case "idle-threads":
        CpuLoadSteps.startIdleThreads();
        break;
      case "low-cpu-threads":
        CpuLoadSteps.startLowCpuThreads();
        break;
      case "virtual-threads":
        CpuLoadSteps.runVirtualThreads();
        break;
      case "child-process":
        CpuLoadSteps.runChildProcess();
        break;
      default:
        FaultSteps.runStep(step, arguments);
    }
  }

  /** Polls until {@code file} contains a match of {@code pattern}, and computes between polls. */
  private static void waitUntilMatches(File file, Pattern pattern) throws IOException {
    long startNanos = System.nanoTime();
    while (!file.exists()
        || !pattern
            .matcher(new String(Files.readAllBytes(file.toPath()), StandardCharsets.UTF_8))
            .find()) {
      if (System.nanoTime() - startNanos > TIMEOUT_NANOS) {
        throw new IllegalStateException("timeout: " + file + " has no match of " + pattern);
      }
      compute(2);
      LockSupport.parkNanos(50_000_000);
    }
  }

  /** Runs a fixed computation of roughly 1 ms for each of {@code units}. */
  static void compute(long units) {
    double value = 1;
    for (long i = 0; i < units * 200_000; i++) {
      value = value / 3 + 1;
    }
    sink = value;
  }

  private static void sleepRepeatedly(int count) throws InterruptedException {
    for (int i = 0; i < count; i++) {
      Thread.sleep(30);
    }
  }

  private static void delayShutdown() {
    try {
      Thread.sleep(6_000);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
