package io.taskprof.jobs.spark;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.atomic.LongAdder;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;

/**
 * Times the task callbacks of the plugins that are listed between {@link Start} and {@link Stop} in
 * {@code spark.plugins}. Prints their mean CPU time per task in nanoseconds.
 */
public abstract class CallbackTimerPlugin implements SparkPlugin, ExecutorPlugin {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final ThreadLocal<long[]> START_NANOS = ThreadLocal.withInitial(() -> new long[1]);
  private static final LongAdder TOTAL_NANOS = new LongAdder();
  private static final LongAdder CALL_COUNT = new LongAdder();

  abstract void onTaskCallback();

  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return this;
  }

  @Override
  public void onTaskStart() {
    onTaskCallback();
  }

  @Override
  public void onTaskSucceeded() {
    onTaskCallback();
  }

  /** Must precede the timed plugins in {@code spark.plugins}. */
  public static final class Start extends CallbackTimerPlugin {
    @Override
    void onTaskCallback() {
      START_NANOS.get()[0] = THREADS.getCurrentThreadCpuTime();
    }
  }

  /** Must follow the timed plugins in {@code spark.plugins}. */
  public static final class Stop extends CallbackTimerPlugin {
    @Override
    void onTaskCallback() {
      TOTAL_NANOS.add(THREADS.getCurrentThreadCpuTime() - START_NANOS.get()[0]);
      CALL_COUNT.increment();
    }

    @Override
    public void shutdown() {
      System.out.println("callbacks " + 2 * TOTAL_NANOS.sum() / CALL_COUNT.sum());
    }
  }
}
