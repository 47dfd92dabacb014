package io.taskprof.jobs.overhead;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Repeats one workload until the JVM's uptime reaches the given seconds, and prints {@code RESULT
 * roundCount cpuNanos}. Arguments: {@code cpu|allocation|io|threads}, seconds.
 */
public final class BusyWorkload {
  private static final AtomicLong ROUND_COUNT = new AtomicLong();
  private static final AtomicLong CPU_NANOS = new AtomicLong();
  static volatile Object sink = "";

  private BusyWorkload() {}

  public static void main(String[] args) throws Exception {
    long deadlineMillis =
        ManagementFactory.getRuntimeMXBean().getStartTime() + 1000 * Long.parseLong(args[1]);
    File file = File.createTempFile("busy", ".bin");
    file.deleteOnExit();
    Files.write(file.toPath(), new byte[20_000]);
    List<Thread> threads = new ArrayList<>();
    for (int i = args[0].equals("threads") ? 200 : 1; i > 0; i--) {
      Thread thread = new Thread(() -> repeatUntil(args[0], file, deadlineMillis));
      thread.start();
      threads.add(thread);
    }
    for (Thread thread : threads) {
      thread.join();
    }
    System.out.println("RESULT " + ROUND_COUNT.get() + " " + CPU_NANOS.get());
  }

  private static void repeatUntil(String kind, File file, long deadlineMillis) {
    while (System.currentTimeMillis() < deadlineMillis) {
      if (kind.equals("allocation")) {
        allocateGroups();
      } else if (kind.equals("io")) {
        readFile(file);
      } else {
        sortNumbers();
      }
      if (kind.equals("threads")) {
        LockSupport.parkNanos(200_000_000);
      }
      ROUND_COUNT.incrementAndGet();
    }
    CPU_NANOS.addAndGet(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
  }

  private static void sortNumbers() {
    int[] numbers = new int[20_000];
    Arrays.setAll(numbers, i -> Integer.reverse(i * 0x9E3779B1));
    Arrays.sort(numbers);
    sink = numbers;
  }

  private static void allocateGroups() {
    Map<String, List<Integer>> groups = new HashMap<>();
    for (int i = 0; i < 20_000; i++) {
      groups.computeIfAbsent("key" + i % 5_000, unused -> new ArrayList<>()).add(i);
    }
    sink = groups;
  }

  private static void readFile(File file) {
    byte[] buffer = new byte[8];
    try (InputStream in = new FileInputStream(file)) {
      while (in.read(buffer) > 0) {
        sink = buffer;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
