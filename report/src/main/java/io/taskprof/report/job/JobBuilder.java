package io.taskprof.report.job;

import io.taskprof.profile.Profile;
import io.taskprof.profile.StackInterner;
import io.taskprof.profile.compact.SnapshotDownsampler;
import io.taskprof.profile.compact.StackReducer;
import io.taskprof.profile.compact.StackResampler;
import io.taskprof.profile.format.ProfileFormat;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Merges profiles into a {@link Job} incrementally, in bounded memory. All JVMs share one stack
 * interner, one budget for snapshots and one for stacks. Thread-safe.
 */
public final class JobBuilder {
  /** A snapshot takes about 2 KB of heap. */
  private static final int MAX_TOTAL_SNAPSHOTS = 1 << 14;

  private static final int MAX_SNAPSHOTS_PER_JVM = 512;
  private static final int MIN_SNAPSHOTS_PER_JVM = 8;

  /** Stacks get 1/4 of the heap in a command, and 1/64 in an application master or a driver. */
  private static final int COMMAND_HEAP_DIVISOR = 4;

  private static final int MASTER_HEAP_DIVISOR = 64;

  private static final long BYTES_PER_TABLE = 256;

  static final String HEAP_LIMIT_MESSAGE =
      "Stacks were reduced to fit the heap of the JVM that generated this report. A larger -Xmx retains more detail.";

  private final Map<String, ProfileCopy> copies = new TreeMap<>();
  private final Set<String> requiredAttempts;
  private final long maxStackBytes;
  private StackInterner stacks = new StackInterner();

  /** The estimated heap size of all stack tables, without {@link #stacks}. */
  private long rowBytes;

  /** Exceeds {@link #maxStackBytes} if the irreducible stacks take more than half of that. */
  private long reductionThresholdBytes;

  /** The divisor of {@link #MAX_TOTAL_SNAPSHOTS}: a power of two, so that it rarely changes. */
  private int budgetedJvmCount = 1;

  /** A JVM's profile, with its number of stack rows before any reduction. */
  private static final class ProfileCopy {
    /** Orders by the time of the last snapshot, and then by the amount of detail. */
    static final Comparator<ProfileCopy> QUALITY =
        Comparator.<ProfileCopy>comparingLong(copy -> copy.profile.getLastSnapshot().timeMillis)
            .thenComparingInt(copy -> copy.profile.attempts.size())
            .thenComparingLong(copy -> copy.rowCount);

    final long rowCount;
    Profile profile;

    ProfileCopy(Profile profile) {
      this.profile = profile;
      this.rowCount = StackReducer.countRows(profile.weightedStacks);
    }
  }

  public JobBuilder() {
    this(Collections.emptySet());
  }

  /** The stacks of {@code requiredAttempts} are never merged into those of their stage. */
  public JobBuilder(Collection<String> requiredAttempts) {
    this(requiredAttempts, Runtime.getRuntime().maxMemory() / COMMAND_HEAP_DIVISOR);
  }

  JobBuilder(Collection<String> requiredAttempts, long maxStackBytes) {
    this.requiredAttempts = new HashSet<>(requiredAttempts);
    this.maxStackBytes = maxStackBytes;
    reductionThresholdBytes = maxStackBytes;
  }

  /**
   * Returns a builder for an application master or a driver, whose heap belongs to the application.
   */
  public static JobBuilder createForMaster() {
    return new JobBuilder(
        Collections.emptySet(), Runtime.getRuntime().maxMemory() / MASTER_HEAP_DIVISOR);
  }

  /**
   * Returns the heap that {@code profile} retains after maximal reduction: its counters and minimal
   * snapshots, which are about as large in memory as encoded, and one row per labels and metric.
   */
  public static long estimateMinBytes(Profile profile) {
    long tableCount =
        profile.weightedStacks.stream()
            .map(table -> Arrays.<Object>asList(table.labels, table.metric))
            .distinct()
            .count();
    Profile counters =
        SnapshotDownsampler.downsample(profile, MIN_SNAPSHOTS_PER_JVM, MIN_SNAPSHOTS_PER_JVM / 2)
            .withStacks(Collections.emptyList(), profile.allocationSites);
    return ProfileFormat.toBytes(counters).length + BYTES_PER_TABLE * tableCount;
  }

  /** Adds {@code profile}, unless a later or more detailed profile of its JVM was added before. */
  public synchronized JobBuilder add(Profile profile) {
    ProfileCopy copy = new ProfileCopy(profile);
    ProfileCopy previous = copies.get(profile.jvmId);
    if (previous == null || ProfileCopy.QUALITY.compare(copy, previous) > 0) {
      rowBytes -= previous == null ? 0 : estimateRowBytes(previous.profile);
      store(copy, downsampleSnapshots(profile));
      copies.put(profile.jvmId, copy);
    }
    if (copies.size() > budgetedJvmCount) {
      budgetedJvmCount *= 2;
      copies.values().forEach(stored -> stored.profile = downsampleSnapshots(stored.profile));
    }
    if (estimateStackBytes() > reductionThresholdBytes) {
      reduceStacks();
    }
    return this;
  }

  private long estimateStackBytes() {
    return rowBytes + stacks.estimateBytes();
  }

  /** Reduces all JVMs together, to half the budget so that reductions are infrequent. */
  private void reduceStacks() {
    // A new interner releases the stacks of replaced copies and of removed rows.
    stacks = new StackInterner();
    rowBytes = 0;
    List<Profile> profiles =
        copies.values().stream().map(copy -> copy.profile).collect(Collectors.toList());
    Iterator<Profile> reduced =
        StackReducer.reduce(profiles, maxStackBytes / 2, requiredAttempts).iterator();
    for (ProfileCopy copy : copies.values()) {
      Profile profile = reduced.next();
      boolean lostDetail =
          StackReducer.countRows(profile.weightedStacks)
                  < StackReducer.countRows(copy.profile.weightedStacks)
              && (profile.diagnostics.contains(StackReducer.RESAMPLED_MESSAGE)
                  || profile.diagnostics.contains(StackReducer.MERGED_MESSAGE));
      store(copy, lostDetail ? profile.withDiagnostic(HEAP_LIMIT_MESSAGE) : profile);
    }
    reductionThresholdBytes = Math.max(maxStackBytes, estimateStackBytes() + maxStackBytes / 2);
  }

  private void store(ProfileCopy copy, Profile profile) {
    copy.profile = profile.internStacks(stacks);
    rowBytes += estimateRowBytes(profile);
  }

  private static long estimateRowBytes(Profile profile) {
    return profile.weightedStacks.stream().mapToLong(StackResampler::estimateRowBytes).sum();
  }

  private Profile downsampleSnapshots(Profile profile) {
    int maxSnapshots =
        Math.max(
            MIN_SNAPSHOTS_PER_JVM,
            Math.min(MAX_SNAPSHOTS_PER_JVM, MAX_TOTAL_SNAPSHOTS / budgetedJvmCount));
    return SnapshotDownsampler.downsample(profile, maxSnapshots, maxSnapshots / 2);
  }

  public synchronized boolean isEmpty() {
    return copies.isEmpty();
  }

  /** Returns the job of the profiles added so far. More may be added afterwards. */
  public synchronized Job build() {
    return new Job(
        copies.values().stream()
            .map(copy -> copy.profile)
            .sorted(
                Comparator.<Profile>comparingLong(profile -> profile.startMillis)
                    .thenComparing(profile -> profile.jvmId))
            .collect(Collectors.toList()));
  }
}
