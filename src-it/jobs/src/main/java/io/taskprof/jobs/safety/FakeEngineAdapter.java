package io.taskprof.jobs.safety;

import java.lang.reflect.Method;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Reports attempts like an engine's adapter. It uses reflection, because the jobs also run without
 * the agent.
 */
final class FakeEngineAdapter {
  private final Object context;
  private final Class<?> contextType;
  private final Object attempts;
  private final Object succeededOutcome;
  private final Method beginMethod;
  private final Method endMethod;

  private FakeEngineAdapter(Class<?> agentClass) throws ReflectiveOperationException {
    context = agentClass.getMethod("getOrStart", String.class).invoke(null, "");
    contextType = Class.forName("io.taskprof.agent.spi.AgentContext");
    attempts = contextType.getMethod("getAttempts").invoke(context);
    Class<?> outcome = Class.forName("io.taskprof.profile.Outcome");
    succeededOutcome = outcome.getField("SUCCEEDED").get(null);
    beginMethod = attempts.getClass().getMethod("begin", String.class, String.class);
    endMethod = beginMethod.getReturnType().getMethod("end", outcome, Throwable.class);
  }

  /** Returns null if the agent is not on the class path. */
  static @Nullable FakeEngineAdapter find() throws ReflectiveOperationException {
    return ClassLoader.getSystemResource("io/taskprof/agent/Agent.class") == null
        ? null
        : new FakeEngineAdapter(Class.forName("io.taskprof.agent.Agent"));
  }

  Callable<Object> wrapInAttempt(String id, String stage, Runnable body) {
    return () -> {
      Object attempt = beginMethod.invoke(attempts, id, stage);
      body.run();
      return endMethod.invoke(attempt, succeededOutcome, null);
    };
  }

  void flush() throws ReflectiveOperationException {
    contextType.getMethod("flush", long.class).invoke(context, 120_000L);
  }
}
