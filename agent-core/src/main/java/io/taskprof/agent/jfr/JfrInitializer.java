package io.taskprof.agent.jfr;

import static io.taskprof.agent.jvm.JdkInternals.invokeMethod;

import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.agent.jvm.shutdown.ShutdownSequence;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.profile.FrameNames;
import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.Map;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * Sets what JFR's API cannot: the stack depth, the repository directory and the order of its
 * shutdown hook. {@code JFR.configure} could set the first two, but only through the MBean server,
 * which is slow to start and initialises the {@code java.util.logging} manager.
 */
final class JfrInitializer {
  private JfrInitializer() {}

  /**
   * Initialises JFR, unless the application already has. Requires {@link JdkInternals#canAccess}.
   */
  static void initializeJfr(@Nullable Instrumentation instrumentation, File tempDirectory)
      throws ReflectiveOperationException {
    if (!FlightRecorder.isInitialized()) {
      // JFR truncates the outermost frames, by default beyond a depth of 64.
      String options = "jdk.jfr.internal.Options";
      invokeMethod(options, "setStackDepth", instrumentation, null, FrameNames.MAX_DEPTH);
      // JFR fails to start unless it can create a directory in its base path.
      if (!tempDirectory.equals(new File(System.getProperty("java.io.tmpdir", "/tmp")))) {
        setRepository(tempDirectory, instrumentation);
      }
    }
    FlightRecorder.getFlightRecorder();
    if (!takeShutdownHook(instrumentation)) {
      AgentLog.addNote("JFR may shut down before the last stacks are saved");
    }
  }

  private static void setRepository(File directory, @Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    String type = "jdk.jfr.internal.Repository";
    String safePath = "jdk.jfr.internal.SecuritySupport$SafePath";
    Object path = directory.toPath();
    if (JdkInternals.hasClass(safePath)) {
      Constructor<?> constructor = Class.forName(safePath).getDeclaredConstructor(Path.class);
      path = JdkInternals.makeAccessible(constructor, instrumentation).newInstance(path);
    }
    Object repository = invokeMethod(type, "getRepository", instrumentation, null);
    invokeMethod(type, "setBasePath", instrumentation, repository, path);
  }

  /**
   * Moves JFR's shutdown hook to {@link ShutdownSequence}. Hooks run concurrently, so it would
   * usually discard the recording before the final dump. Returns false if the hook is not found.
   */
  private static boolean takeShutdownHook(@Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    Class<?> registry = Class.forName("java.lang.ApplicationShutdownHooks");
    Field field = JdkInternals.makeAccessible(registry.getDeclaredField("hooks"), instrumentation);
    synchronized (registry) {
      Map<?, ?> hooks = (Map<?, ?>) field.get(null);
      if (hooks == null) {
        return true;
      }
      for (Object key : hooks.keySet()) {
        Thread hook = (Thread) key;
        if (hook.getName().startsWith("JFR") && hook.getName().endsWith("Shutdown Hook")) {
          hooks.remove(hook);
          ShutdownSequence.setLastHook(hook);
          return true;
        }
      }
    }
    return ShutdownSequence.hasLastHook();
  }
}
