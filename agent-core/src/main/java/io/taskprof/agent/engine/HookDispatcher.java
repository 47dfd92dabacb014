package io.taskprof.agent.engine;

import io.taskprof.agent.spi.MethodHook;
import io.taskprof.agent.support.AgentLog;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The static methods that the inserted bytecode calls. They never throw. */
public final class HookDispatcher {
  private static final List<MethodHook> HOOKS = new CopyOnWriteArrayList<>();

  private static volatile boolean hasLinkageError;

  private HookDispatcher() {}

  /** Whether a hook has failed to link, which means that the engine's version is unsupported. */
  static boolean hasLinkageError() {
    return hasLinkageError;
  }

  static synchronized int register(MethodHook hook) {
    HOOKS.add(hook);
    return HOOKS.size() - 1;
  }

  public static void onEnter(@Nullable Object[] arguments, Object self, int hookId) {
    try {
      HOOKS.get(hookId).onEnter(self, arguments);
    } catch (Throwable e) {
      handleError(e);
    }
  }

  public static void onReturn(@Nullable Object result, Object self, int hookId) {
    dispatchExit(hookId, self, result, null);
  }

  public static void onThrow(Throwable thrown, Object self, int hookId) {
    dispatchExit(hookId, self, null, thrown);
  }

  private static void dispatchExit(
      int hookId, Object self, @Nullable Object result, @Nullable Throwable thrown) {
    try {
      HOOKS.get(hookId).onExit(self, result, thrown);
    } catch (Throwable e) {
      handleError(e);
    }
  }

  private static void handleError(Throwable error) {
    if (error instanceof LinkageError) {
      hasLinkageError = true;
    }
    AgentLog.logError("running an engine hook", error);
  }
}
