package io.taskprof.profile;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The recorded data of one JVM. Lists are in recording order. */
public final class Profile {
  /** Identifies the JVM uniquely, and is the same in every copy of its profile. */
  public final String jvmId;

  /** The start time of the process. */
  public final long startMillis;

  /** Metadata, by the keys in {@link PropertyKeys}. */
  public final Map<String, String> properties;

  public final List<String> diagnostics;
  public final List<CounterSnapshot> snapshots;
  public final List<HostSnapshot> hostSnapshots;
  public final List<TaskAttempt> attempts;
  public final List<StageInfo> stages;

  /** Written less often than snapshots, so after a kill it can lag behind the last snapshot. */
  public final List<ThreadUsage> threads;

  public final List<WeightedStacks> weightedStacks;
  public final Map<String, EncodedHistogram> histograms;
  public final List<MethodTiming> methodTimings;
  public final List<AllocationSite> allocationSites;

  Profile(ProfileBuilder builder) {
    jvmId = builder.jvmId;
    startMillis = builder.startMillis;
    properties = ImmutableCopies.copyMap(builder.properties);
    diagnostics = ImmutableCopies.copyList(builder.diagnostics);
    snapshots = ImmutableCopies.copyList(builder.snapshots);
    hostSnapshots = ImmutableCopies.copyList(builder.hostSnapshots);
    attempts = ImmutableCopies.copyList(builder.attempts.values());
    stages = ImmutableCopies.copyList(builder.stages.values());
    threads = builder.threads;
    weightedStacks = ImmutableCopies.copyList(builder.weightedStacks);
    histograms = ImmutableCopies.copyMap(builder.histograms);
    methodTimings = builder.methodTimings;
    allocationSites = builder.allocationSites;
  }

  private Profile(
      Profile base,
      List<CounterSnapshot> snapshots,
      List<HostSnapshot> hostSnapshots,
      List<WeightedStacks> weightedStacks,
      List<AllocationSite> allocationSites) {
    jvmId = base.jvmId;
    startMillis = base.startMillis;
    properties = base.properties;
    diagnostics = base.diagnostics;
    attempts = base.attempts;
    stages = base.stages;
    threads = base.threads;
    histograms = base.histograms;
    methodTimings = base.methodTimings;
    this.snapshots = snapshots;
    this.hostSnapshots = hostSnapshots;
    this.weightedStacks = weightedStacks;
    this.allocationSites = allocationSites;
  }

  public Profile withSnapshots(
      List<CounterSnapshot> newSnapshots, List<HostSnapshot> newHostSnapshots) {
    return new Profile(
        this,
        ImmutableCopies.copyList(newSnapshots),
        ImmutableCopies.copyList(newHostSnapshots),
        weightedStacks,
        allocationSites);
  }

  public Profile withStacks(List<WeightedStacks> newWeightedStacks, List<AllocationSite> newSites) {
    return new Profile(
        this,
        snapshots,
        hostSnapshots,
        ImmutableCopies.copyList(newWeightedStacks),
        ImmutableCopies.copyList(newSites));
  }

  /**
   * Returns this profile with {@code interner}'s instances of its weighted and allocation stacks.
   */
  public Profile internStacks(StackInterner interner) {
    List<WeightedStacks> internedStacks = new ArrayList<>(weightedStacks.size());
    for (WeightedStacks stacks : weightedStacks) {
      internedStacks.add(stacks.intern(interner));
    }
    List<AllocationSite> internedSites = new ArrayList<>(allocationSites.size());
    for (AllocationSite site : allocationSites) {
      internedSites.add(
          new AllocationSite(
              interner.intern(site.stack),
              site.allocatedBytes,
              site.allocatedObjects,
              site.liveBytes,
              site.liveObjects));
    }
    return withStacks(internedStacks, internedSites);
  }

  public Profile withDiagnostic(String diagnostic) {
    if (diagnostics.contains(diagnostic)) {
      return this;
    }
    ProfileBuilder builder = toBuilder();
    builder.addDiagnostic(diagnostic);
    return builder.build();
  }

  /** Returns the property {@code key}, or an empty string if it was not recorded. */
  public String getProperty(String key) {
    return properties.getOrDefault(key, "");
  }

  /** Returns the JVM's totals. Of two copies of a profile, prefer the one whose result is later. */
  public CounterSnapshot getLastSnapshot() {
    return snapshots.isEmpty()
        ? new CounterSnapshot(
            startMillis,
            Counters.NONE,
            Counters.NONE,
            Collections.emptyMap(),
            Collections.emptyMap())
        : snapshots.get(snapshots.size() - 1);
  }

  /** Passes records to {@code sink} from which a {@link ProfileBuilder} rebuilds this profile. */
  public void replay(ProfileSink sink) {
    sink.putProperties(properties);
    for (String diagnostic : diagnostics) {
      sink.addDiagnostic(diagnostic);
    }
    for (CounterSnapshot snapshot : snapshots) {
      sink.addSnapshot(snapshot);
    }
    for (HostSnapshot hostSnapshot : hostSnapshots) {
      sink.addHostSnapshot(hostSnapshot);
    }
    for (TaskAttempt attempt : attempts) {
      sink.putAttempt(attempt);
    }
    for (StageInfo stage : stages) {
      sink.putStage(stage);
    }
    sink.setThreads(threads);
    for (WeightedStacks stacks : weightedStacks) {
      sink.addWeightedStacks(stacks);
    }
    for (Map.Entry<String, EncodedHistogram> entry : histograms.entrySet()) {
      sink.addHistogram(entry.getKey(), entry.getValue());
    }
    sink.setMethodTimings(methodTimings);
    sink.setAllocationSites(allocationSites);
  }

  public ProfileBuilder toBuilder() {
    ProfileBuilder builder = new ProfileBuilder(jvmId, startMillis);
    replay(builder);
    return builder;
  }
}
