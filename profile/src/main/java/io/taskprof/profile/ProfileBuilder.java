package io.taskprof.profile;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Merges records into a {@link Profile}. Not thread-safe. */
public final class ProfileBuilder implements ProfileSink {
  final String jvmId;
  final long startMillis;
  final Map<String, String> properties = new TreeMap<>();
  final Set<String> diagnostics = new LinkedHashSet<>();
  final List<CounterSnapshot> snapshots = new ArrayList<>();
  final List<HostSnapshot> hostSnapshots = new ArrayList<>();
  final Map<String, TaskAttempt> attempts = new LinkedHashMap<>();
  final Map<String, StageInfo> stages = new LinkedHashMap<>();
  final List<WeightedStacks> weightedStacks = new ArrayList<>();
  final Map<String, EncodedHistogram> histograms = new TreeMap<>();
  List<ThreadUsage> threads = Collections.emptyList();
  List<MethodTiming> methodTimings = Collections.emptyList();
  List<AllocationSite> allocationSites = Collections.emptyList();

  public ProfileBuilder(String jvmId, long startMillis) {
    this.jvmId = jvmId;
    this.startMillis = startMillis;
  }

  public Profile build() {
    return new Profile(this);
  }

  public ProfileBuilder setProperty(String key, String value) {
    properties.put(key, value);
    return this;
  }

  public boolean hasAttempt(String id) {
    return attempts.containsKey(id);
  }

  public void clearAttempts() {
    attempts.clear();
  }

  public void removeStage(String id) {
    stages.remove(id);
  }

  @Override
  public void putProperties(Map<String, String> more) {
    properties.putAll(more);
  }

  @Override
  public void addDiagnostic(String text) {
    diagnostics.add(text);
  }

  @Override
  public void addSnapshot(CounterSnapshot snapshot) {
    snapshots.add(snapshot);
  }

  @Override
  public void addHostSnapshot(HostSnapshot snapshot) {
    hostSnapshots.add(snapshot);
  }

  @Override
  public void putAttempt(TaskAttempt attempt) {
    attempts.put(attempt.id, attempt);
  }

  @Override
  public void putStage(StageInfo stage) {
    stages.put(stage.id, stage);
  }

  @Override
  public void setThreads(List<ThreadUsage> latest) {
    threads = ImmutableCopies.copyList(latest);
  }

  @Override
  public void addWeightedStacks(WeightedStacks more) {
    weightedStacks.add(more);
  }

  @Override
  public void addHistogram(String name, EncodedHistogram values) {
    EncodedHistogram previous = histograms.get(name);
    histograms.put(name, previous == null ? values : previous.plus(values));
  }

  @Override
  public void setMethodTimings(List<MethodTiming> latest) {
    methodTimings = ImmutableCopies.copyList(latest);
  }

  @Override
  public void setAllocationSites(List<AllocationSite> latest) {
    allocationSites = ImmutableCopies.copyList(latest);
  }
}
