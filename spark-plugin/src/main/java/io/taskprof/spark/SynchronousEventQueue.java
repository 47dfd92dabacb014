package io.taskprof.spark;

import io.taskprof.agent.support.AgentLog;
import java.lang.reflect.Field;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.AsyncEventQueue;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;

/**
 * Handles Spark's events on the thread that posts them. A regular listener would receive the
 * application's end while the executors are already being stopped, as would the plugin's {@code
 * shutdown}; and an overloaded listener bus drops events.
 */
final class SynchronousEventQueue extends AsyncEventQueue {
  /** Runs on Spark's scheduler threads, so it must not block, except at the application's end. */
  interface Handler {
    void handle(SparkListenerEvent event) throws Exception;
  }

  private final Handler handler;

  private SynchronousEventQueue(SparkContext spark, LiveListenerBus bus, Handler handler) {
    super("taskprof", spark.conf(), bus.metrics(), bus);
    this.handler = handler;
    // The bus discards a queue that has no listener.
    addListener(new SparkListener() {});
  }

  /** Call this before the bus starts. */
  @SuppressWarnings("unchecked")
  static void subscribe(SparkContext spark, Handler handler) throws ReflectiveOperationException {
    LiveListenerBus bus = spark.listenerBus();
    for (Field field : LiveListenerBus.class.getDeclaredFields()) {
      // Scala 2.11 prefixes the field name with the class name.
      if (field.getName().endsWith("queues")) {
        field.setAccessible(true);
        ((List<AsyncEventQueue>) field.get(bus))
            .add(new SynchronousEventQueue(spark, bus, handler));
        return;
      }
    }
    throw new NoSuchFieldError("LiveListenerBus.queues");
  }

  @Override
  public void post(SparkListenerEvent event) {
    try {
      handler.handle(event);
    } catch (Throwable e) {
      AgentLog.logError("handling a Spark scheduler event", e);
    }
  }
}
