package io.taskprof.agent.spi;

import org.jspecify.annotations.Nullable;

/**
 * Attributes a helper thread to its attempt while the hooked method runs. The method is optional,
 * because helper classes differ between engine releases.
 */
public final class HelperThreadHook extends MethodHook {
  private final AgentContext context;

  public HelperThreadHook(AgentContext context, String className, String methodName) {
    super(className, methodName);
    this.context = context;
  }

  @Override
  public boolean isRequired() {
    return false;
  }

  @Override
  public void onEnter(Object self, @Nullable Object[] arguments) {
    context.getAttempts().beginHelping();
  }

  @Override
  public void onExit(Object self, @Nullable Object result, @Nullable Throwable thrown) {
    context.getAttempts().endHelping();
  }
}
