package io.taskprof.agent.engine;

import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.EngineInstrumentation;
import io.taskprof.agent.spi.MethodHook;
import io.taskprof.agent.support.AgentLog;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/**
 * Loads an engine's adapter along with the engine's first class, and inserts the adapter's hooks.
 * Adapters are found by name: a ServiceLoader would open every jar on the class path before main.
 */
public final class EngineTransformer implements ClassFileTransformer {
  /** Pairs of an engine's package and the name of its {@link EngineInstrumentation}. */
  private static final String[][] ADAPTERS = {
    {"org/apache/hadoop/mapred", "io.taskprof.hadoop.mapreduce.MapReduceInstrumentation"},
    {"org/apache/tez/", "io.taskprof.hadoop.tez.TezInstrumentation"},
    {"org/apache/spark/", "io.taskprof.spark.SparkInstrumentation"}
  };

  private static final List<String> ENGINE_MAIN_CLASSES =
      Arrays.asList(
          "org.apache.hadoop.mapred.YarnChild",
          "org.apache.hadoop.mapreduce.v2.app.MRAppMaster",
          "org.apache.tez.runtime.task.TezChild",
          "org.apache.tez.dag.app.DAGAppMaster");

  private final AgentContext context;
  private final AtomicIntegerArray isAdapterLoaded = new AtomicIntegerArray(ADAPTERS.length);
  private final List<MethodHook> hooks = new CopyOnWriteArrayList<>();

  private volatile boolean hasFailed;

  public EngineTransformer(AgentContext context) {
    this.context = context;
  }

  /** Returns false once a required hook could not be inserted, or any hook failed to link. */
  public boolean isEngineSupported() {
    return !hasFailed && !HookDispatcher.hasLinkageError();
  }

  /** Whether {@code mainClass} is an entry point of MapReduce, Tez or Spark. */
  public static boolean isEngineMainClass(String mainClass) {
    return ENGINE_MAIN_CLASSES.contains(mainClass) || mainClass.startsWith("org.apache.spark.");
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      ProtectionDomain domain,
      byte[] classFile) {
    if (name == null || !name.startsWith("org/apache/")) {
      return null;
    }
    try {
      return insertHooks(loader, name, classFile);
    } catch (Throwable e) {
      hasFailed = true;
      AgentLog.logError("inserting hooks", e);
      return null;
    }
  }

  private byte @Nullable [] insertHooks(@Nullable ClassLoader loader, String name, byte[] classFile)
      throws ReflectiveOperationException {
    for (int i = 0; i < ADAPTERS.length; i++) {
      // Lock-free, as the thread holds a class loader's lock. The first class loads on one thread.
      if (name.startsWith(ADAPTERS[i][0]) && isAdapterLoaded.compareAndSet(i, 0, 1)) {
        loadAdapter(ADAPTERS[i][1]);
      }
    }
    List<MethodHook> pendingHooks = new ArrayList<>();
    for (MethodHook hook : hooks) {
      if (hook.className.equals(name)) {
        pendingHooks.add(hook);
      }
    }
    if (pendingHooks.isEmpty()) {
      return null;
    }
    if (loader == null || !loader.equals(EngineTransformer.class.getClassLoader())) {
      // The adapter cannot resolve this loader's classes, and they may not resolve HookDispatcher.
      markUnsupported("the engine is not on the JVM's own class path");
      return null;
    }
    byte[] hooked = HookClassVisitor.insertHooks(classFile, pendingHooks);
    for (MethodHook missing : pendingHooks) {
      if (missing.isRequired()) {
        markUnsupported(
            "this engine version has no " + name.replace('/', '.') + "." + missing.methodName);
      }
    }
    return hooked;
  }

  private void loadAdapter(String className) throws ReflectiveOperationException {
    if (JdkInternals.hasClass(className)) {
      EngineInstrumentation adapter =
          Class.forName(className)
              .asSubclass(EngineInstrumentation.class)
              .getConstructor()
              .newInstance();
      hooks.addAll(adapter.createHooks(context));
    }
  }

  private void markUnsupported(String reason) {
    hasFailed = true;
    AgentLog.warn(reason + "; attempts that cannot be distinguished are recorded as one");
  }
}
