package io.taskprof.spark;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.spark.rpc.RpcEndpointRef;

/**
 * The driver's side of the protocol with each {@link ExecutorProfileSender}. An executor sends a
 * registration, then uploads. The driver replies to each with the quota in bytes for the next
 * upload, and to the last with {@link #ACK}.
 */
final class ExecutorRegistry implements ProfilerRpcEndpoint.MessageHandler {
  /** Requests an executor's last profile. */
  static final String FINISH = "finish";

  static final String ACK = "ack";

  private final ExecutorProfileCache cache;

  /** The executors that have not sent their last profile, by id. */
  private final Map<String, RpcEndpointRef> liveExecutors = new HashMap<>();

  private boolean finishing;

  ExecutorRegistry(ExecutorProfileCache cache) {
    this.cache = cache;
  }

  static Object createRegistration(String executorId, RpcEndpointRef endpoint) {
    return new Object[] {executorId, endpoint};
  }

  static Object createUpload(String executorId, byte[] encodedProfile, boolean last) {
    return new Object[] {executorId, encodedProfile, last};
  }

  @Override
  public void handleMessage(Object message) throws IOException {
    Object[] parts = (Object[]) message;
    String id = (String) parts[0];
    if (parts[1] instanceof RpcEndpointRef) {
      register(id, (RpcEndpointRef) parts[1]);
    } else {
      cache.put(id, (byte[]) parts[1]);
      acknowledge(id, (Boolean) parts[2]);
    }
  }

  /** Stops waiting for the executor {@code id}. Its latest profile stays in the cache. */
  synchronized void remove(String id) {
    liveExecutors.remove(id);
    notifyAll();
  }

  synchronized void requestLastProfiles() {
    finishing = true;
    long quotaBytes = cache.getQuotaBytes(liveExecutors.size());
    for (RpcEndpointRef executor : liveExecutors.values()) {
      executor.send(quotaBytes);
      executor.send(FINISH);
    }
  }

  /** Returns how many executors have not sent their last profile within {@code timeoutMillis}. */
  synchronized int awaitLastProfiles(long timeoutMillis) throws InterruptedException {
    long deadlineNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
    while (!liveExecutors.isEmpty() && deadlineNanos - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
    }
    return liveExecutors.size();
  }

  private synchronized void register(String id, RpcEndpointRef executor) {
    if (!finishing) {
      liveExecutors.put(id, executor);
      executor.send(cache.getQuotaBytes(liveExecutors.size()));
    }
  }

  private synchronized void acknowledge(String id, boolean last) {
    RpcEndpointRef executor = liveExecutors.get(id);
    if (executor != null) {
      executor.send(last ? ACK : (Object) cache.getQuotaBytes(liveExecutors.size()));
    }
    if (last) {
      remove(id);
    }
  }
}
