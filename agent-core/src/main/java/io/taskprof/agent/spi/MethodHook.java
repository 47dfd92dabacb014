package io.taskprof.agent.spi;

import org.jspecify.annotations.Nullable;

/**
 * Callbacks around every method of one name in one class, run on the calling thread. Their
 * exceptions are logged and never reach the caller. Constructors cannot be hooked.
 */
public abstract class MethodHook {
  /** The internal name, with slashes. */
  public final String className;

  public final String methodName;

  /**
   * @param className such as {@code org.apache.spark.executor.Executor$TaskRunner}
   */
  public MethodHook(String className, String methodName) {
    this.className = className.replace('.', '/');
    this.methodName = methodName;
  }

  /** Whether a class without this method means that the engine's version is unsupported. */
  public boolean isRequired() {
    return true;
  }

  /**
   * @param self the receiver, or the class for a static method
   * @param arguments with longs boxed, and null in place of other primitives
   */
  public void onEnter(Object self, @Nullable Object[] arguments) throws Exception {}

  /**
   * @param result null if the method threw, or returns nothing or a primitive
   */
  public void onExit(Object self, @Nullable Object result, @Nullable Throwable thrown)
      throws Exception {}
}
