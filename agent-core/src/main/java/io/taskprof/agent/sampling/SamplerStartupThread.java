package io.taskprof.agent.sampling;

import io.taskprof.agent.support.ProfilerThread;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts JFR, which takes 0.5 s or more. Until then, thread dumps are the only samples. */
final class SamplerStartupThread extends ProfilerThread {
  private final Supplier<@Nullable Sampler> samplerFactory;
  private final Runnable completionCallback;
  private final CountDownLatch scanned = new CountDownLatch(1);
  private @Nullable Sampler startedSampler;
  private boolean done;
  private boolean cancelled;

  SamplerStartupThread(Supplier<@Nullable Sampler> samplerFactory, Runnable completionCallback) {
    super("jfr-start");
    this.samplerFactory = samplerFactory;
    this.completionCallback = completionCallback;
  }

  /** Call immediately after a scan of the threads, since it lets this thread exit. */
  synchronized boolean isDone() {
    if (done) {
      scanned.countDown();
    }
    return done;
  }

  /** Transfers ownership of the started sampler to the caller; null if there is none. */
  synchronized @Nullable Sampler takeSampler() {
    Sampler sampler = startedSampler;
    startedSampler = null;
    return sampler;
  }

  synchronized void cancel() {
    cancelled = true;
    Sampler unusedSampler = takeSampler();
    if (unusedSampler != null) {
      unusedSampler.close();
    }
  }

  @Override
  protected void runTask() {
    Sampler sampler = samplerFactory.get();
    synchronized (this) {
      startedSampler = sampler;
      done = true;
      if (cancelled) {
        cancel();
      }
    }
    completionCallback.run();
    // If this thread exited before a scan read it, its CPU time would be attributed to the task.
    await(scanned, 5_000);
  }
}
