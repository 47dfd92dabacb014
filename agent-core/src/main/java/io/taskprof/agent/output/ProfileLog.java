package io.taskprof.agent.output;

import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.AgentOptions;
import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.MethodTiming;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.ProfileSink;
import io.taskprof.profile.StackInterner;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadUsage;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.profile.compact.ProfileLimits;
import io.taskprof.profile.compact.StackResampler;
import io.taskprof.profile.format.ProfileFormat;
import io.taskprof.profile.format.ProfileWriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stores the JVM's records. They are appended in full to {@code profile.jsonl}, and aggregated
 * within a size limit in memory. The file is rewritten from memory when it reaches {@code maxsize},
 * and after a failed write. Confined to the recorder thread.
 */
public final class ProfileLog implements ProfileSink {
  private static final ProfileLimits MEMORY_LIMITS = new ProfileLimits(1000, 200, 2_500_000);

  /** The stacks in memory are reduced whenever they have grown by this much. */
  private static final long MAX_NEW_STACK_BYTES = 1_500_000;

  private static final long RETRY_INTERVAL_NANOS = 1_500_000_000L;

  private final String jvmId;
  private final long startMillis;
  private final long pid;
  private ProfileBuilder memory;
  private ProfileWriter writer;
  private volatile @Nullable ProfileFiles files;
  private @Nullable String claimedFileOption;
  private boolean needsRewrite;
  private boolean memoryIsReduced;
  private long retryAtNanos = System.nanoTime();
  private int newAttemptCount;
  private int newSnapshotCount;
  private long newStackBytes;
  private StackInterner stackInterner = new StackInterner();

  public ProfileLog(String jvmId, long startMillis, long pid) {
    this.jvmId = jvmId;
    this.startMillis = startMillis;
    this.pid = pid;
    memory = new ProfileBuilder(jvmId, startMillis);
    writer = new ProfileWriter(jvmId, startMillis);
  }

  public @Nullable ProfileFiles getFiles() {
    return files;
  }

  public Profile getProfile() {
    return memory.build();
  }

  /** Replaces all records with those of {@code profile}. */
  public void resetTo(Profile profile) {
    memory = profile.toBuilder();
    needsRewrite = true;
  }

  /** Writes the pending records. After an I/O error, the next call rewrites the file. */
  public void write(AgentOptions options) {
    boolean mustRewrite = needsRewrite;
    // Stays set if anything is thrown, since drained lines are then lost to the file.
    needsRewrite = true;
    byte[] pendingRecords = writer.drain();
    if (newAttemptCount > MEMORY_LIMITS.maxAttempts
        || newSnapshotCount > MEMORY_LIMITS.maxSnapshots
        || newStackBytes > MAX_NEW_STACK_BYTES) {
      reduceMemory();
    }
    ProfileFiles target = files;
    try {
      boolean first = claimedFileOption == null;
      boolean fileOptionChanged = !options.getString(AgentOption.FILE).equals(claimedFileOption);
      if (fileOptionChanged
          || (target == null
              ? System.nanoTime() - retryAtNanos > 0
              : !target.isRecordsFileCurrent())) {
        target = claimFiles(options, fileOptionChanged);
        mustRewrite |= !first;
      }
      if (target == null) {
        return;
      }
      long maxBytes = (long) (options.getNumber(AgentOption.MAXSIZE) * (1 << 20));
      if (target.getRecordsLength() + pendingRecords.length > maxBytes) {
        memory.addDiagnostic(
            "profile.jsonl reached its size cap (option maxsize): earlier attempts, stacks and times are coarser, and totals exact");
        rewrite(target, maxBytes);
      } else if (mustRewrite) {
        rewrite(target, maxBytes);
      } else {
        target.appendRecords(pendingRecords);
      }
      needsRewrite = false;
    } catch (IOException e) {
      Objects.requireNonNull(target).warnCannotWrite(e);
    }
  }

  private void reduceMemory() {
    Profile reduced = MEMORY_LIMITS.applyTo(memory.build());
    // A new interner releases the stacks that the reduction removed.
    StackInterner retainedStacks = new StackInterner();
    memory = reduced.internStacks(retainedStacks).toBuilder();
    stackInterner = retainedStacks;
    memoryIsReduced = true;
    newAttemptCount = 0;
    newSnapshotCount = 0;
    newStackBytes = 0;
  }

  private @Nullable ProfileFiles claimFiles(AgentOptions options, boolean fileOptionChanged)
      throws IOException {
    ProfileFiles previous = files;
    ProfileFiles next = OutputDirectoryResolver.claimFiles(options, pid, fileOptionChanged);
    claimedFileOption = options.getString(AgentOption.FILE);
    retryAtNanos = System.nanoTime() + RETRY_INTERVAL_NANOS;
    files = next;
    if (previous != null && next != null) {
      previous.moveTo(next);
    }
    return next;
  }

  private void rewrite(ProfileFiles target, long maxBytes) throws IOException {
    if (memoryIsReduced) {
      memory.addDiagnostic(
          "profile.jsonl was rewritten from a summary: earlier attempts may be aggregated, and stacks resampled");
    }
    Profile profile = memory.build();
    byte[] encoded = ProfileFormat.toBytes(profile);
    ProfileLimits limits = MEMORY_LIMITS;
    while (encoded.length > maxBytes / 2 && limits.maxStackBytes > 0) {
      limits = limits.halve();
      profile = limits.applyTo(profile);
      encoded = ProfileFormat.toBytes(profile);
    }
    // The new writer restarts the stack numbering. Its header is already in the file.
    writer = new ProfileWriter(jvmId, startMillis);
    writer.drain();
    target.replaceRecords(encoded);
  }

  @Override
  public void putProperties(Map<String, String> properties) {
    memory.putProperties(properties);
    writer.putProperties(properties);
  }

  @Override
  public void addDiagnostic(String text) {
    memory.addDiagnostic(text);
    writer.addDiagnostic(text);
  }

  @Override
  public void addSnapshot(CounterSnapshot snapshot) {
    newSnapshotCount++;
    memory.addSnapshot(snapshot);
    writer.addSnapshot(snapshot);
  }

  @Override
  public void addHostSnapshot(HostSnapshot snapshot) {
    memory.addHostSnapshot(snapshot);
    writer.addHostSnapshot(snapshot);
  }

  @Override
  public void putAttempt(TaskAttempt attempt) {
    if (!memory.hasAttempt(attempt.id)) {
      newAttemptCount++;
    }
    memory.putAttempt(attempt);
    writer.putAttempt(attempt);
  }

  @Override
  public void putStage(StageInfo stage) {
    memory.putStage(stage);
    writer.putStage(stage);
  }

  @Override
  public void setThreads(List<ThreadUsage> threads) {
    memory.setThreads(threads);
    writer.setThreads(threads);
  }

  @Override
  public void addWeightedStacks(WeightedStacks weights) {
    long previousInternedBytes = stackInterner.estimateBytes();
    WeightedStacks interned = weights.intern(stackInterner);
    newStackBytes +=
        stackInterner.estimateBytes()
            - previousInternedBytes
            + StackResampler.estimateRowBytes(interned);
    memory.addWeightedStacks(interned);
    writer.addWeightedStacks(interned);
  }

  @Override
  public void addHistogram(String name, EncodedHistogram values) {
    memory.addHistogram(name, values);
    writer.addHistogram(name, values);
  }

  @Override
  public void setMethodTimings(List<MethodTiming> methods) {
    memory.setMethodTimings(methods);
    writer.setMethodTimings(methods);
  }

  @Override
  public void setAllocationSites(List<AllocationSite> sites) {
    memory.setAllocationSites(sites);
    writer.setAllocationSites(sites);
  }
}
