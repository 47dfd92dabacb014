package io.taskprof.profile.format;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.MethodTiming;
import io.taskprof.profile.Phase;
import io.taskprof.profile.ProfileSink;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadUsage;
import io.taskprof.profile.WeightedStacks;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Encodes records as the lines of one file, and buffers them until {@link #drain}. Not thread-safe.
 */
public final class ProfileWriter implements ProfileSink {
  /** Bounds the memory of a writer that lives as long as its JVM. */
  private static final int MAX_DEFINED_STACKS = 20_000;

  private final StackTableWriter stackTable;
  private ByteArrayOutputStream out = new ByteArrayOutputStream();

  public ProfileWriter(String jvmId, long startMillis) {
    this(jvmId, startMillis, MAX_DEFINED_STACKS);
  }

  ProfileWriter(String jvmId, long startMillis, int maxDefinedStacks) {
    stackTable = new StackTableWriter(maxDefinedStacks);
    new JsonLineBuilder("taskprof")
        .put("version", ProfileFormat.VERSION)
        .put("jvm", jvmId)
        .put("start", startMillis)
        .writeTo(out);
  }

  /**
   * Returns the complete lines written since the last call. Later lines refer to their stack ids.
   */
  public byte[] drain() {
    byte[] lines = out.toByteArray();
    out = new ByteArrayOutputStream();
    return lines;
  }

  @Override
  public void putProperties(Map<String, String> properties) {
    new JsonLineBuilder("facts").putStrings("values", properties).writeTo(out);
  }

  @Override
  public void addDiagnostic(String message) {
    new JsonLineBuilder("note").put("text", message).writeTo(out);
  }

  @Override
  public void addSnapshot(CounterSnapshot snapshot) {
    JsonLineBuilder line = new JsonLineBuilder("tick").put("time", snapshot.timeMillis);
    line.put("process", snapshot.process)
        .put("children", snapshot.children)
        .putKey("groups")
        .open('{');
    for (Map.Entry<ThreadKind, Counters> group : snapshot.groups.entrySet()) {
      line.put(group.getKey().key, group.getValue());
    }
    line.close('}').putKey("gauges").open('{');
    for (Map.Entry<Gauge, Long> gauge : snapshot.gauges.entrySet()) {
      line.put(gauge.getKey().key, gauge.getValue());
    }
    line.close('}').writeTo(out);
  }

  @Override
  public void addHostSnapshot(HostSnapshot snapshot) {
    new JsonLineBuilder("host")
        .put("time", snapshot.timeMillis)
        .putNumbers("values", snapshot.values)
        .writeTo(out);
  }

  @Override
  public void putAttempt(TaskAttempt attempt) {
    JsonLineBuilder line =
        new JsonLineBuilder("attempt").put("id", attempt.id).put("stage", attempt.stage);
    line.put("outcome", attempt.outcome.key).putUnlessEmpty("failure", attempt.failure);
    line.put("start", attempt.startMillis)
        .put("end", attempt.endMillis)
        .put("wallNanos", attempt.wallNanos);
    line.put("counters", attempt.counters).putNumbers("work", attempt.taskMetrics);
    if (!attempt.phases.isEmpty()) {
      line.putKey("phases").open('[');
      for (Phase phase : attempt.phases) {
        line.open('{').put("name", phase.name).put("start", phase.startMillis);
        line.put("wallNanos", phase.wallNanos).put("counters", phase.counters).close('}');
      }
      line.close(']');
    }
    if (!attempt.lastStack.isEmpty()) {
      line.put(
          "lastStack", stackTable.define(Collections.singletonList(attempt.lastStack), out)[0]);
    }
    if (attempt.wallTimeHistogram != null) {
      line.put("count", attempt.count).put("walls", attempt.wallTimeHistogram.toBase64());
    }
    line.writeTo(out);
  }

  @Override
  public void putStage(StageInfo stage) {
    new JsonLineBuilder("stage")
        .put("id", stage.id)
        .put("name", stage.name)
        .put("attempts", stage.attemptCount)
        .putStrings("details", stage.details)
        .writeTo(out);
  }

  @Override
  public void setThreads(List<ThreadUsage> threads) {
    JsonLineBuilder line = new JsonLineBuilder("threads").putKey("rows").open('[');
    for (ThreadUsage thread : threads) {
      line.open('{').put("name", thread.name).put("kind", thread.kind.key);
      line.put("count", thread.count).put("counters", thread.counters).close('}');
    }
    line.close(']').writeTo(out);
  }

  @Override
  public void addWeightedStacks(WeightedStacks table) {
    List<CallStack> stacks = new ArrayList<>(table.size());
    for (int row = 0; row < table.size(); row++) {
      stacks.add(table.getStack(row));
    }
    int[] stackIds = stackTable.define(stacks, out);
    SampleLabels labels = table.labels;
    JsonLineBuilder line = new JsonLineBuilder("weights").put("metric", table.metric.key);
    line.put("start", table.startMillis).put("end", table.endMillis);
    line.putUnlessEmpty("stage", labels.stage).putUnlessEmpty("attempt", labels.attempt);
    line.putUnlessEmpty("phase", labels.phase)
        .put("kind", labels.kind.key)
        .put("thread", labels.thread);
    line.putKey("rows").open('[');
    for (int row = 0; row < stackIds.length; row++) {
      line.add(stackIds[row]).add(table.getAmount(row)).add(table.getCount(row));
    }
    line.close(']').writeTo(out);
  }

  @Override
  public void addHistogram(String name, EncodedHistogram histogram) {
    new JsonLineBuilder("distribution")
        .put("name", name)
        .put("values", histogram.toBase64())
        .writeTo(out);
  }

  @Override
  public void setMethodTimings(List<MethodTiming> timings) {
    JsonLineBuilder line = new JsonLineBuilder("methods").putKey("rows").open('[');
    for (MethodTiming timing : timings) {
      line.open('{').put("method", timing.method).put("calls", timing.calls);
      line.put("selfNanos", timing.selfNanos).put("totalNanos", timing.totalNanos);
      line.put("durations", timing.durations.toBase64()).close('}');
    }
    line.close(']').writeTo(out);
  }

  @Override
  public void setAllocationSites(List<AllocationSite> sites) {
    List<CallStack> stacks = new ArrayList<>(sites.size());
    for (AllocationSite site : sites) {
      stacks.add(site.stack);
    }
    int[] stackIds = stackTable.define(stacks, out);
    JsonLineBuilder line = new JsonLineBuilder("sites").putKey("rows").open('[');
    for (int i = 0; i < stackIds.length; i++) {
      AllocationSite site = sites.get(i);
      line.open('{').put("stack", stackIds[i]);
      line.put("allocatedBytes", site.allocatedBytes)
          .put("allocatedObjects", site.allocatedObjects);
      line.put("liveBytes", site.liveBytes).put("liveObjects", site.liveObjects).close('}');
    }
    line.close(']').writeTo(out);
  }
}
