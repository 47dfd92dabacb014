package io.taskprof.spark;

import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.agent.spi.AttemptRegistry;
import io.taskprof.agent.support.ProfilerThread;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;

/**
 * Attributes the threads of {@link SparkInstrumentation#WRITER_THREAD_CLASSES} to their attempts
 * when there is no agent to hook them. A thread's clock is unreadable after its exit, so this polls
 * it, and misses at most the last interval. It is parked while no such thread runs.
 */
final class WriterThreadPoller extends ProfilerThread {
  private static final long MIN_INTERVAL_NANOS = 10_000_000;
  private static final long MAX_INTERVAL_NANOS = 500_000_000;

  /** The poll interval is the age of the youngest writer thread divided by this. */
  private static final int INTERVALS_PER_AGE = 30;

  /** How long after a task has created a writer thread the live threads are searched. */
  private static final long SEARCH_NANOS = 500_000_000;

  /** The field that holds a writer thread's {@link TaskContext}; empty for other threads. */
  private static final ClassValue<Optional<Field>> CONTEXT_FIELDS =
      new ClassValue<Optional<Field>>() {
        @Override
        protected Optional<Field> computeValue(Class<?> type) {
          return findContextField(type);
        }
      };

  private final AttemptRegistry attempts;
  private final Map<Thread, Long> startNanosByWriter = new HashMap<>();
  private volatile long searchEndNanos = System.nanoTime();

  /** The JDK calls {@code childValue} on a thread that constructs another thread. */
  @SuppressWarnings("ThreadLocalUsage") // There is one instance in a JVM.
  private final ThreadLocal<Boolean> creationListener =
      new InheritableThreadLocal<Boolean>() {
        @Override
        protected Boolean childValue(Boolean parentValue) {
          if (isConstructingWriter()) {
            startSearch();
          }
          return parentValue;
        }
      };

  private volatile String idPrefix = "";

  WriterThreadPoller(AttemptRegistry attempts) {
    super("spark-writers");
    this.attempts = attempts;
  }

  /** Call on a task thread, whose attempt id is {@code attemptIdPrefix} and the task id. */
  void watchCurrentThread(String attemptIdPrefix) {
    idPrefix = attemptIdPrefix;
    creationListener.set(true);
  }

  /** Tasks also create other threads, such as one to read ahead in each spill file. */
  private static boolean isConstructingWriter() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (SparkInstrumentation.WRITER_THREAD_CLASSES.contains(frame.getClassName())) {
        return true;
      }
    }
    return false;
  }

  private void startSearch() {
    long nowNanos = System.nanoTime();
    boolean wasSearching = searchEndNanos - nowNanos > 0;
    searchEndNanos = nowNanos + SEARCH_NANOS;
    if (!wasSearching) {
      LockSupport.unpark(this);
    }
  }

  @Override
  protected void runTask() throws IllegalAccessException {
    while (true) {
      boolean isSearching = searchEndNanos - System.nanoTime() > 0;
      if (isSearching) {
        addNewWriters();
      }
      startNanosByWriter.keySet().removeIf(writer -> !writer.isAlive());
      long intervalNanos = isSearching ? 0 : MAX_INTERVAL_NANOS;
      for (Map.Entry<Thread, Long> writer : startNanosByWriter.entrySet()) {
        attempts.pollHelper(writer.getKey());
        long ageNanos = System.nanoTime() - writer.getValue();
        intervalNanos = Math.min(intervalNanos, ageNanos / INTERVALS_PER_AGE);
      }
      if (isSearching || !startNanosByWriter.isEmpty()) {
        LockSupport.parkNanos(Math.max(MIN_INTERVAL_NANOS, intervalNanos));
      } else {
        LockSupport.park();
      }
    }
  }

  private void addNewWriters() throws IllegalAccessException {
    for (Thread thread : ThreadClocks.getLiveThreads()) {
      Optional<Field> field = CONTEXT_FIELDS.get(thread.getClass());
      if (field.isPresent() && !startNanosByWriter.containsKey(thread)) {
        // Null in a writer thread of the driver.
        TaskContext task = (TaskContext) field.get().get(thread);
        if (task != null && attempts.addHelper(thread, idPrefix + task.taskAttemptId())) {
          startNanosByWriter.put(thread, System.nanoTime());
        }
      }
    }
  }

  private static Optional<Field> findContextField(Class<?> threadClass) {
    boolean isWriter = false;
    for (Class<?> type = threadClass; type != null; type = type.getSuperclass()) {
      isWriter |= SparkInstrumentation.WRITER_THREAD_CLASSES.contains(type.getName());
    }
    for (Class<?> type = threadClass; isWriter && type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getType() == TaskContext.class) {
          field.setAccessible(true);
          return Optional.of(field);
        }
      }
    }
    return Optional.empty();
  }
}
