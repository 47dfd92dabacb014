package io.taskprof.spark;

import io.taskprof.profile.MemoryFailureKind;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.compact.ProfileLimits;
import io.taskprof.profile.format.ProfileFormat;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * The latest compressed profile of each executor, within a budget of bytes. With more executors,
 * each has a smaller quota and so less detail. When even summaries exceed the budget, the least
 * recently updated are evicted. Thread-safe.
 */
final class ExecutorProfileCache {
  /** An executor keeps at most this in memory, so a large quota loses no stack. */
  private static final long MAX_STACK_BYTES = 4_000_000;

  /** Stacks take about this many times their compressed size on the heap. */
  private static final int HEAP_BYTES_PER_ENCODED_BYTE = 8;

  private final long budgetBytes;

  /** In order of update, the oldest first. */
  private final Map<String, byte[]> profilesByExecutor = new LinkedHashMap<>();

  /** Executors whose profiles cannot be reduced any further. */
  private final Set<String> summarizedExecutors = new HashSet<>();

  private final Set<String> killedExecutors = ConcurrentHashMap.newKeySet();

  private long totalBytes;
  private long evictedCount;

  ExecutorProfileCache(long budgetBytes) {
    this.budgetBytes = budgetBytes;
  }

  /**
   * Encodes {@code profile} in as much detail as fits {@code quotaBytes}, but at least as a
   * summary.
   */
  static byte[] encode(Profile profile, long quotaBytes) throws IOException {
    long stackBytes =
        HEAP_BYTES_PER_ENCODED_BYTE
            * Math.min(quotaBytes, MAX_STACK_BYTES / HEAP_BYTES_PER_ENCODED_BYTE);
    for (ProfileLimits limits =
            new ProfileLimits(
                ProfileLimits.COMPACT.maxAttempts, ProfileLimits.COMPACT.maxSnapshots, stackBytes);
        limits.maxAttempts > ProfileLimits.SUMMARY.maxAttempts;
        limits = limits.halve()) {
      byte[] encoded = compress(limits.applyTo(profile));
      if (encoded.length <= quotaBytes) {
        return encoded;
      }
    }
    return compress(ProfileLimits.SUMMARY.applyTo(profile));
  }

  static Profile decode(byte[] encodedProfile) throws IOException {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(encodedProfile))) {
      return ProfileFormat.read(
          in,
          corruption -> {
            throw new IllegalArgumentException(corruption);
          });
    }
  }

  private static byte[] compress(Profile profile) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out =
        new GZIPOutputStream(compressed) {
          {
            // The default level would use most of an upload's CPU time.
            def.setLevel(Deflater.BEST_SPEED);
          }
        }) {
      out.write(ProfileFormat.toBytes(profile));
    }
    return compressed.toByteArray();
  }

  /**
   * Returns the size limit of one profile. It changes by factors of 2, so that each profile is
   * reduced only a few times.
   */
  synchronized long getQuotaBytes(int liveExecutorCount) {
    return budgetBytes
        / (2L
            * Integer.highestOneBit(
                Math.max(1, Math.max(liveExecutorCount, profilesByExecutor.size()))));
  }

  /** Adds or replaces an executor's profile, then reduces or evicts profiles to meet the budget. */
  synchronized void put(String executorId, byte[] encodedProfile) throws IOException {
    remove(executorId);
    profilesByExecutor.put(executorId, encodedProfile);
    totalBytes += encodedProfile.length;
    long quotaBytes = getQuotaBytes(0);
    for (Map.Entry<String, byte[]> entry : profilesByExecutor.entrySet()) {
      if (totalBytes <= budgetBytes) {
        return;
      }
      if (entry.getValue().length > quotaBytes && !summarizedExecutors.contains(entry.getKey())) {
        byte[] smaller = encode(decode(entry.getValue()), quotaBytes);
        totalBytes += smaller.length - entry.setValue(smaller).length;
        if (smaller.length > quotaBytes) {
          summarizedExecutors.add(entry.getKey());
        }
      }
    }
    while (totalBytes > budgetBytes) {
      remove(profilesByExecutor.keySet().iterator().next());
      evictedCount++;
    }
  }

  /** Notes if {@code reason} is a memory kill by YARN or Kubernetes. Does not block. */
  void recordRemoval(String executorId, String reason) {
    if (reason.contains("OOMKilled")
        || reason.contains("exceeding physical memory limits")
        || (reason.contains("exceeding memory limits") && !reason.contains("virtual memory"))) {
      killedExecutors.add(executorId);
    }
  }

  /**
   * Decodes an element of {@link #getEncodedProfiles}, with a kill that its JVM could not record.
   */
  Profile decodeWithKill(byte[] encodedProfile) throws IOException {
    Profile profile = decode(encodedProfile);
    if (!isOfKilledExecutor(encodedProfile)) {
      return profile;
    }
    ProfileBuilder marked = profile.toBuilder();
    marked.setProperty(PropertyKeys.MEMORY_FAILURE, MemoryFailureKind.CONTAINER.key);
    return marked.build();
  }

  private synchronized boolean isOfKilledExecutor(byte[] encodedProfile) {
    return killedExecutors.stream()
        .anyMatch(id -> Arrays.equals(profilesByExecutor.get(id), encodedProfile));
  }

  synchronized List<byte[]> getEncodedProfiles() {
    return new ArrayList<>(profilesByExecutor.values());
  }

  synchronized long getEvictedCount() {
    return evictedCount;
  }

  private void remove(String executorId) {
    byte[] previous = profilesByExecutor.remove(executorId);
    summarizedExecutors.remove(executorId);
    if (previous != null) {
      totalBytes -= previous.length;
    }
  }
}
