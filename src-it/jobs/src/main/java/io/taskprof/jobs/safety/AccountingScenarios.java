package io.taskprof.jobs.safety;

import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;

/** Runs {@link Script} with {@code args[1..]}, and then the scenario that {@code args[0]} names. */
public final class AccountingScenarios {
  private static volatile long clockOffsetMillis;

  private AccountingScenarios() {}

  /** A replacement for {@link System#currentTimeMillis} that {@code step-clock} steps back. */
  public static long currentTimeMillis() {
    return System.currentTimeMillis() + clockOffsetMillis;
  }

  public static void main(String[] args) throws Exception {
    Script.main(Arrays.copyOfRange(args, 1, args.length));
    switch (args[0]) {
      case "exhaust-descriptors":
        exhaustDescriptors();
        break;
      case "step-clock":
        clockOffsetMillis = -3_600_000;
        Script.compute(100);
        Thread.sleep(2_000);
        break;
      case "wait-without-io":
        runShortThreads();
        System.out.println("computing");
        while (!new File("resume").exists()) {
          Script.compute(20);
        }
        keepJvmAlive(2_000);
        break;
      default:
        throw new IllegalArgumentException("unknown scenario: " + args[0]);
    }
  }

  /** Holds every free file descriptor for 2.5 s, which spans at least two counter snapshots. */
  private static void exhaustDescriptors() throws IOException, InterruptedException {
    List<Closeable> streams = new ArrayList<>();
    for (int round = 0; round < 50; round++) {
      try {
        while (true) {
          streams.add(new FileInputStream("/dev/null"));
        }
      } catch (IOException noDescriptorFree) {
        Script.compute(5);
        Thread.sleep(50);
      }
    }
    for (Closeable stream : streams) {
      stream.close();
    }
    Thread.sleep(1_200);
  }

  private static void runShortThreads() throws InterruptedException {
    for (int index = 0; index < 10; index++) {
      Thread thread = new Thread(() -> Script.compute(100));
      thread.start();
      thread.join();
    }
  }

  /** Starts an idle non-daemon thread that exits after {@code millis}. */
  private static void keepJvmAlive(long millis) {
    Timer timer = new Timer();
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            timer.cancel();
          }
        },
        millis);
  }
}
