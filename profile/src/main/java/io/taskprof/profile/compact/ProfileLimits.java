package io.taskprof.profile.compact;

import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.WeightedStacks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Size limits for a profile. Applying them keeps all totals exact. */
public final class ProfileLimits {
  /** For a file that the application master reads: at most a few hundred kilobytes. */
  public static final ProfileLimits COMPACT = new ProfileLimits(300, 60, 1 << 20);

  /** Counters only: some kilobytes. */
  public static final ProfileLimits SUMMARY = new ProfileLimits(8, 12, 0);

  public static final String STACKS_OMITTED_MESSAGE = "Stacks were omitted to fit a size limit.";

  /** {@link #halve} sets a smaller {@link #maxStackBytes} to 0. */
  private static final int MIN_STACK_BYTES = 4096;

  /** The maximum number of individual attempts, and of stages that are not merged. */
  public final int maxAttempts;

  /** The maximum length of each time series; see {@link SnapshotDownsampler#downsample}. */
  public final int maxSnapshots;

  /** The maximum heap size of the stacks; see {@link StackReducer}. If 0, all are omitted. */
  public final long maxStackBytes;

  public ProfileLimits(int maxAttempts, int maxSnapshots, long maxStackBytes) {
    this.maxAttempts = maxAttempts;
    this.maxSnapshots = maxSnapshots;
    this.maxStackBytes = maxStackBytes;
  }

  /** Returns half of each limit. Repeated calls end at a {@link #maxStackBytes} of 0. */
  public ProfileLimits halve() {
    return new ProfileLimits(
        Math.max(1, maxAttempts / 2),
        Math.max(4, maxSnapshots / 2),
        maxStackBytes / 2 < MIN_STACK_BYTES ? 0 : maxStackBytes / 2);
  }

  /** Returns {@code profile} within these limits, with a diagnostic if its stacks lost detail. */
  public Profile applyTo(Profile profile) {
    ProfileBuilder builder =
        SnapshotDownsampler.downsample(profile, maxSnapshots, maxSnapshots).toBuilder();
    AttemptCompactor compactor = new AttemptCompactor(profile.attempts, maxAttempts);
    builder.clearAttempts();
    compactor.getAttempts().forEach(builder::putAttempt);
    if (profile.stages.size() > 2 * maxAttempts) {
      profile.stages.subList(0, profile.stages.size() - maxAttempts).stream()
          .filter(stage -> !compactor.retainsStage(stage.id))
          .forEach(stage -> builder.removeStage(stage.id));
    }
    List<WeightedStacks> tables = new ArrayList<>(profile.weightedStacks);
    if (maxStackBytes == 0 && !tables.isEmpty()) {
      tables.clear();
      builder.addDiagnostic(STACKS_OMITTED_MESSAGE);
    }
    tables.replaceAll(table -> table.withLabels(compactor.mapLabels(table.labels)));
    Profile compacted = builder.build().withStacks(tables, profile.allocationSites);
    return StackReducer.reduce(
            Collections.singletonList(compacted), maxStackBytes, Collections.emptySet())
        .get(0);
  }
}
