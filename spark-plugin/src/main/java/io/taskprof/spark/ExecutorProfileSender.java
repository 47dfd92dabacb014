package io.taskprof.spark;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.FlushContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.agent.upload.ProfileUploader;
import io.taskprof.agent.upload.UploadSchedule;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.Profile;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcEndpointNotFoundException;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.util.RpcUtils;
import org.jspecify.annotations.Nullable;

/**
 * Sends an executor's profile to the driver's {@link ExecutorRegistry}: periodically, soon after
 * the executor becomes idle (it may be released next), and a last time on request or when it stops.
 * No task waits for it.
 */
final class ExecutorProfileSender extends ProfilerThread implements RecorderListener {
  private static final long MIN_IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long MIN_INTERVAL_MILLIS = 3_000;
  private static final long MAX_INTERVAL_MILLIS = 60_000;
  private static final long FLUSH_TIMEOUT_MILLIS = 10_000;
  private static final long ACK_TIMEOUT_MILLIS = 2_000;

  private final AgentContext context;
  private final SparkAttemptReporter attemptReporter;
  private final String executorId;
  private final RpcEndpointRef driver;
  private final @Nullable ProfileUploader archiveUploader;
  private final UploadSchedule schedule;
  private final Semaphore wakeUps = new Semaphore(0);
  private final AtomicReference<@Nullable Profile> pendingProfile = new AtomicReference<>();
  private final CountDownLatch acknowledged = new CountDownLatch(1);
  private volatile boolean finishing;
  private volatile long quotaBytes = Long.MAX_VALUE;

  // Confined to the recorder thread.

  private boolean sentWhileBusy;
  private boolean flushRequested;
  private @Nullable CounterSnapshot sentSnapshot;

  private ExecutorProfileSender(
      AgentContext context,
      SparkAttemptReporter attemptReporter,
      String executorId,
      RpcEndpointRef driver,
      @Nullable ProfileUploader archiveUploader) {
    super("profile-sender");
    this.context = context;
    this.attemptReporter = attemptReporter;
    this.executorId = executorId;
    this.driver = driver;
    this.archiveUploader = archiveUploader;
    long refreshMillis = (long) (1000 * context.getOptions().getNumber(AgentOption.REFRESH));
    schedule =
        new UploadSchedule(
            System.nanoTime(),
            2,
            MIN_INTERVAL_MILLIS,
            Math.min(MAX_INTERVAL_MILLIS, refreshMillis));
  }

  /** Returns null if the driver runs without taskprof. */
  static @Nullable ExecutorProfileSender connect(
      AgentContext context,
      SparkEnv env,
      SparkAttemptReporter attemptReporter,
      @Nullable ProfileUploader archiveUploader) {
    RpcEndpointRef driver;
    try {
      driver = RpcUtils.makeDriverRef(ProfilerRpcEndpoint.NAME, env.conf(), env.rpcEnv());
    } catch (Exception e) {
      if (e.getCause() instanceof RpcEndpointNotFoundException) {
        return null;
      }
      throw e;
    }
    ExecutorProfileSender sender =
        new ExecutorProfileSender(
            context, attemptReporter, env.executorId(), driver, archiveUploader);
    driver.send(
        ExecutorRegistry.createRegistration(
            env.executorId(), ProfilerRpcEndpoint.register(env.rpcEnv(), sender::handleMessage)));
    sender.start();
    context.addListener(sender);
    context.markIncludedInJobReport();
    return sender;
  }

  /**
   * Sends the last profile, and waits up to {@link #ACK_TIMEOUT_MILLIS} for the acknowledgement.
   */
  void finish() {
    handleMessage(ExecutorRegistry.FINISH);
    await(acknowledged, ACK_TIMEOUT_MILLIS);
  }

  @Override
  public void onSnapshot(FlushContext recording, CounterSnapshot snapshot) {
    long nowNanos = System.nanoTime();
    boolean idle = !isBusy() && nowNanos - attemptReporter.getLastBeginNanos() > MIN_IDLE_NANOS;
    if (idle
        && hasUnsentAttempts()
        && !finishing
        && !flushRequested
        && schedule.getElapsedIntervals(nowNanos) > 0.25) {
      flushRequested = true;
      context.requestFlush();
    }
  }

  @Override
  public void afterFlush(Profile profile, FlushReason reason) {
    long nowNanos = System.nanoTime();
    CounterSnapshot snapshot = profile.getLastSnapshot();
    boolean hasSurged = sentSnapshot != null && snapshot.hasMemorySurgedSince(sentSnapshot);
    if (flushRequested
        || hasSurged
        || schedule.getElapsedIntervals(nowNanos) > (hasUnsentAttempts() ? 1 : 5)) {
      flushRequested = false;
      schedule.recordUpload(nowNanos);
      sentSnapshot = snapshot;
      sentWhileBusy = isBusy() || snapshot.getGauge(Gauge.RUNNING_ATTEMPTS) > 0;
      pendingProfile.set(profile);
      wakeUps.release();
    }
  }

  @Override
  protected void runTask() throws IOException {
    while (true) {
      wakeUps.acquireUninterruptibly();
      if (finishing) {
        Profile last = context.flush(FLUSH_TIMEOUT_MILLIS);
        if (last != null && archiveUploader != null) {
          // Once the driver has the last profile, this JVM may be killed.
          archiveUploader.sendLast(last);
          archiveUploader.awaitTermination(ProfileUploader.TIMEOUT_MILLIS);
        }
        send(last, true);
        return;
      }
      send(pendingProfile.getAndSet(null), false);
    }
  }

  private void send(@Nullable Profile profile, boolean last) throws IOException {
    if (profile != null) {
      driver.send(
          ExecutorRegistry.createUpload(
              executorId, ExecutorProfileCache.encode(profile, quotaBytes), last));
    }
  }

  private void handleMessage(Object message) {
    if (message.equals(ExecutorRegistry.FINISH)) {
      finishing = true;
      wakeUps.release();
    } else if (message.equals(ExecutorRegistry.ACK)) {
      acknowledged.countDown();
    } else {
      quotaBytes = (Long) message;
    }
  }

  private boolean isBusy() {
    return context.getAttempts().getRunningCount() > 0;
  }

  private boolean hasUnsentAttempts() {
    return sentWhileBusy || attemptReporter.getLastBeginNanos() - schedule.getLastUploadNanos() > 0;
  }
}
