package io.taskprof.jobs.safety;

import java.io.DataInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Simulates a long-lived executor: 100,000 attempts in 1,000 stages, with one generated class per
 * stage and 2,000 idle threads. Prints its live heap and resident bytes after every 100 stages.
 *
 * <p>The argument is the duration in seconds. With 0 it runs as fast as the agent can flush.
 */
public final class AgentSoakJob {
  private static final int STAGE_COUNT = 1_000;
  private static final int ATTEMPTS_PER_STAGE = 100;

  private AgentSoakJob() {}

  /** Copied for each stage, with the zeros in its name replaced by the stage's number. */
  public static final class Stage0000 implements Runnable {
    public static volatile double sink;

    @Override
    public void run() {
      double value = 1;
      for (int i = 0; i < 5_000; i++) {
        value = value / 3 + 1;
      }
      sink = value;
    }
  }

  public static void main(String[] args) throws Exception {
    long stageNanos = Long.parseLong(args[0]) * 1_000_000_000 / STAGE_COUNT;
    for (int i = 0; i < 2_000; i++) {
      Thread idle = new Thread(AgentSoakJob::parkForever, "idle-" + i);
      idle.setDaemon(true);
      idle.start();
    }
    FakeEngineAdapter adapter = FakeEngineAdapter.find();
    ExecutorService pool = Executors.newFixedThreadPool(8);
    long startNanos = System.nanoTime();
    for (int stage = 1; stage <= STAGE_COUNT; stage++) {
      for (Future<Object> result : pool.invokeAll(createAttempts(stage, adapter))) {
        result.get();
      }
      LockSupport.parkNanos(startNanos + stage * stageNanos - System.nanoTime());
      if (stage % (STAGE_COUNT / 10) == 0) {
        if (stageNanos == 0 && adapter != null) {
          adapter.flush();
        }
        System.out.println(measureLiveBytes() + " " + readResidentBytes());
      }
    }
    pool.shutdown();
  }

  private static List<Callable<Object>> createAttempts(
      int stage, @Nullable FakeEngineAdapter adapter) throws Exception {
    Runnable body = new StageClassLoader().generateStage(stage);
    List<Callable<Object>> attempts = new ArrayList<>();
    for (int i = 0; i < ATTEMPTS_PER_STAGE; i++) {
      String id = stage + "." + i;
      attempts.add(
          adapter == null
              ? Executors.callable(body)
              : adapter.wrapInAttempt(id, Integer.toString(stage), body));
    }
    return attempts;
  }

  private static void parkForever() {
    while (true) {
      LockSupport.parkNanos(20_000_000_000L);
    }
  }

  private static long measureLiveBytes() {
    System.gc();
    long bytes = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      bytes += pool.getType() == MemoryType.HEAP ? pool.getCollectionUsage().getUsed() : 0;
    }
    return bytes;
  }

  private static long readResidentBytes() throws IOException {
    return Files.readAllLines(Paths.get("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  private static final class StageClassLoader extends ClassLoader {
    Runnable generateStage(int stage) throws IOException, ReflectiveOperationException {
      String file = "/" + Stage0000.class.getName().replace('.', '/') + ".class";
      byte[] bytes;
      try (DataInputStream in =
          new DataInputStream(
              Objects.requireNonNull(AgentSoakJob.class.getResourceAsStream(file)))) {
        bytes = new byte[in.available()];
        in.readFully(bytes);
      }
      byte[] renamed =
          new String(bytes, StandardCharsets.ISO_8859_1)
              .replace("Stage0000", String.format("Stage%04d", stage))
              .getBytes(StandardCharsets.ISO_8859_1);
      return defineClass(null, renamed, 0, renamed.length)
          .asSubclass(Runnable.class)
          .getConstructor()
          .newInstance();
    }
  }
}
