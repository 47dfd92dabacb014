package io.taskprof.agent.hprof;

import io.taskprof.agent.instrument.ApplicationClassFilter;
import io.taskprof.agent.spi.AgentContext;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;

/**
 * Blocks the loading of the application's first class until JFR runs, so that the start of {@code
 * main} is recorded. Blocking in {@code premain} would not work: JDK 8 initialises JFR only after
 * that returns.
 */
final class JfrStartupBarrier implements ClassFileTransformer {
  private static final long TIMEOUT_MILLIS = 15_000;

  private final Thread mainThread = Thread.currentThread();
  private final AgentContext context;
  private final Instrumentation instrumentation;

  JfrStartupBarrier(AgentContext context, Instrumentation instrumentation) {
    this.context = context;
    this.instrumentation = instrumentation;
    // Loads the filter's class now, because loading it from transform() would be circular.
    ApplicationClassFilter.isExcluded("");
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (Thread.currentThread() == mainThread
        && loader != null
        && name != null
        && !ApplicationClassFilter.isExcluded(name.replace('/', '.'))) {
      instrumentation.removeTransformer(this);
      context.awaitSampling(TIMEOUT_MILLIS);
    }
    return null;
  }
}
