package io.taskprof.agent;

import io.taskprof.agent.engine.MainMethodHook;
import io.taskprof.agent.jvm.shutdown.ExitStatus;
import io.taskprof.agent.jvm.shutdown.ShutdownSequence;
import io.taskprof.agent.spi.RecorderListener.FlushReason;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.Outcome;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Determines the {@link ShutdownCause}, and waits for the final flush with a timeout. */
final class ShutdownHook extends ProfilerThread {
  /** The default is reached only if a disk hangs. A heap dump needs a longer one. */
  volatile long timeoutMillis = 10_000;

  private final Recorder recorder;
  private volatile @Nullable MainMethodHook mainMethod;
  private volatile @Nullable CountDownLatch flushed;

  ShutdownHook(Recorder recorder) {
    super("exit");
    this.recorder = recorder;
  }

  /** With instrumentation, call this on the main thread before the main class loads. */
  void install() {
    Instrumentation instrumentation = recorder.getInstrumentation();
    if (instrumentation != null) {
      try {
        ExitStatus.installTransformer(instrumentation);
        MainMethodHook hook =
            new MainMethodHook(JvmProperties.resolveMainClass(recorder.getMainClass()));
        instrumentation.addTransformer(hook);
        mainMethod = hook;
      } catch (IOException e) {
        AgentLog.logError("finding the main class", e);
      }
    }
    Runtime.getRuntime().addShutdownHook(this);
  }

  /** Returns what {@code main} threw, or null. */
  @Nullable Throwable getMainFailure() {
    MainMethodHook hook = mainMethod;
    return hook == null ? null : hook.getFailure();
  }

  /** The JDK calls this on the thread that ends the JVM, whose name and stack show the cause. */
  @Override
  public synchronized void start() {
    try {
      ShutdownSequence.beginExit();
      flushed = recorder.thread.requestFinalFlush(determineCause());
    } catch (Throwable e) {
      AgentLog.logError("determining the shutdown cause", e);
      flushed = recorder.thread.requestFlush(FlushReason.EXIT);
    }
    try {
      super.start();
    } catch (Throwable threadLimitReached) {
      // If this escaped, the JDK would skip the application's shutdown hooks.
      AgentLog.logError("waiting for the last flush", threadLimitReached);
    }
  }

  @Override
  protected void runTask() throws InterruptedException {
    await(Objects.requireNonNull(flushed), timeoutMillis);
    ShutdownSequence.finishExit(timeoutMillis);
  }

  private ShutdownCause determineCause() throws ReflectiveOperationException {
    String threadName = Thread.currentThread().getName();
    Throwable failure = getMainFailure();
    if (threadName.startsWith("SIG") && threadName.endsWith(" handler")) {
      return failure == null
          ? new ShutdownCause(true, Outcome.KILLED, "", CallStack.EMPTY)
          : ShutdownCause.ofFailure(true, failure);
    }
    CallStack exitCall = FrameNames.toStack(new Throwable().getStackTrace());
    while (!exitCall.isEmpty() && !exitCall.frame.equals("java.lang.Runtime.exit")) {
      exitCall = exitCall.getCaller();
    }
    Outcome outcome = Outcome.UNKNOWN;
    if (threadName.equals("DestroyJavaVM")) {
      MainMethodHook hook = mainMethod;
      outcome = hook != null && hook.hasReturned() ? Outcome.SUCCEEDED : Outcome.UNKNOWN;
    } else if (!exitCall.isEmpty()) {
      Integer status =
          recorder.isEngineless() || recorder.attempts.getRunningCount() > 0
              ? ExitStatus.readFromCurrentThread(recorder.getInstrumentation())
              : null;
      outcome = status == null ? Outcome.UNKNOWN : status == 0 ? Outcome.SUCCEEDED : Outcome.FAILED;
    }
    return failure == null || outcome == Outcome.SUCCEEDED
        ? new ShutdownCause(false, outcome, "", exitCall)
        : ShutdownCause.ofFailure(false, failure);
  }
}
