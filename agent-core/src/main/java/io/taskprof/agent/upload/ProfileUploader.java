package io.taskprof.agent.upload;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.profile.Profile;
import io.taskprof.profile.compact.ProfileLimits;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Uploads the compact profile to a {@link ProfileStore}: at increasing intervals while the JVM
 * runs, since one NameNode may serve thousands of JVMs, and immediately at shutdown.
 */
public final class ProfileUploader extends ProfilerThread implements RecorderListener {
  /** How long a slow store may delay the end of an attempt or of the JVM. */
  public static final long TIMEOUT_MILLIS = 5_000;

  private static final long MIN_INTERVAL_MILLIS = 5_000;
  private static final long MAX_INTERVAL_MILLIS = 120_000;

  private final ProfileStore store;
  private final String failureWarning;
  private final UploadSchedule schedule =
      new UploadSchedule(System.nanoTime(), 2, MIN_INTERVAL_MILLIS, MAX_INTERVAL_MILLIS);
  private final Object lock = new Object();

  // Guarded by lock.
  private @Nullable Profile pending;
  private long dueNanos;
  private boolean closed;

  ProfileUploader(String name, ProfileStore store, String failureWarning) {
    super(name);
    this.store = store;
    this.failureWarning = failureWarning;
  }

  /**
   * Starts an uploader, and registers it as a listener.
   *
   * @param name the thread's name
   * @param failureWarning logged with the exception's class if {@code store} fails
   */
  public static ProfileUploader start(
      AgentContext context, String name, ProfileStore store, String failureWarning) {
    ProfileUploader uploader = new ProfileUploader(name, store, failureWarning);
    uploader.start();
    context.addListener(uploader);
    return uploader;
  }

  /**
   * Uploads {@code profile} immediately, and rejects later ones. Does not block; the thread
   * terminates when the upload has succeeded or failed.
   */
  public void sendLast(Profile profile) {
    synchronized (lock) {
      if (!closed) {
        closed = true;
        enqueue(profile, 0);
      }
    }
  }

  @Override
  public void afterFlush(Profile profile, FlushReason reason) {
    if (reason == FlushReason.EXIT) {
      sendLast(profile);
      awaitTermination(TIMEOUT_MILLIS);
      return;
    }
    synchronized (lock) {
      if (!closed) {
        enqueue(
            profile,
            reason == FlushReason.PERIODIC
                ? schedule.getIntervalNanos(schedule.getLastUploadNanos())
                : TimeUnit.MILLISECONDS.toNanos(MIN_INTERVAL_MILLIS));
      }
    }
  }

  private void enqueue(Profile profile, long intervalNanos) {
    long requestedDueNanos = schedule.getLastUploadNanos() + intervalNanos;
    dueNanos = pending == null || requestedDueNanos - dueNanos < 0 ? requestedDueNanos : dueNanos;
    pending = profile;
    lock.notifyAll();
  }

  @Override
  protected void runTask() throws Exception {
    try {
      if (openStore()) {
        while (sendNext()) {}
      }
    } finally {
      synchronized (lock) {
        closed = true;
        pending = null;
      }
    }
  }

  /** Returns true after an I/O error too, because the store may recover. */
  private boolean openStore() throws Exception {
    try {
      return store.open();
    } catch (IOException e) {
      warn(failureWarning, e);
      return true;
    }
  }

  /** Waits until an upload is due and runs it. Returns false after the last one. */
  private boolean sendNext() throws Exception {
    Profile profile;
    boolean last;
    synchronized (lock) {
      while (pending == null || dueNanos - System.nanoTime() > 0) {
        lock.wait(pending == null ? 0 : Math.max(1, (dueNanos - System.nanoTime()) / 1_000_000));
      }
      profile = pending;
      pending = null;
      last = closed;
      schedule.recordUpload(System.nanoTime());
    }
    try {
      store.put(ProfileLimits.COMPACT.applyTo(profile));
    } catch (IOException e) {
      warn(failureWarning, e);
    }
    return !last;
  }

  /**
   * Logs {@code text} and the class of {@code cause}, whose message may hold a URI with
   * credentials.
   */
  public static void warn(String text, Exception cause) {
    Throwable rootCause = cause;
    while (rootCause.getCause() != null
        && (rootCause.getClass() == IOException.class
            || rootCause.getClass() == RuntimeException.class)) {
      rootCause = rootCause.getCause();
    }
    AgentLog.warn(text + " (" + rootCause.getClass().getSimpleName() + ")");
  }
}
