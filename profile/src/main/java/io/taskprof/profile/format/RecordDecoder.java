package io.taskprof.profile.format;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.MethodTiming;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Phase;
import io.taskprof.profile.ProfileSink;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackInterner;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadUsage;
import io.taskprof.profile.WeightedStacks;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;

/**
 * Decodes the records of one profile into a sink. Unknown types, members and enum values are
 * skipped. An invalid record causes a RuntimeException.
 */
final class RecordDecoder {
  private final ProfileSink sink;
  private final StackTableReader stacks;
  private final Map<String, Histogram> histograms = new HashMap<>();

  RecordDecoder(ProfileSink sink, StackInterner interner) {
    this.sink = sink;
    this.stacks = new StackTableReader(interner);
  }

  void decode(JsonRecord record) {
    switch (record.getString("type")) {
      case "facts":
        sink.putProperties(record.getMap("values", String.class));
        break;
      case "note":
        sink.addDiagnostic(record.getString("text"));
        break;
      case "tick":
        sink.addSnapshot(decodeSnapshot(record));
        break;
      case "host":
        sink.addHostSnapshot(
            new HostSnapshot(record.getLong("time"), record.getMap("values", Long.class)));
        break;
      case "attempt":
        sink.putAttempt(decodeAttempt(record));
        break;
      case "stage":
        sink.putStage(
            new StageInfo(
                record.getString("id"),
                record.getString("name"),
                record.getNonNegativeLong("attempts"),
                record.getMap("details", String.class)));
        break;
      case "threads":
        sink.setThreads(decodeRows(record, "rows", RecordDecoder::decodeThread));
        break;
      case "stacks":
        stacks.define(record);
        break;
      case "weights":
        decodeWeightedStacks(record);
        break;
      case "distribution":
        addHistogram(record.getString("name"), EncodedHistogram.decode(record.getString("values")));
        break;
      case "methods":
        sink.setMethodTimings(decodeRows(record, "rows", RecordDecoder::decodeMethodTiming));
        break;
      case "sites":
        sink.setAllocationSites(decodeRows(record, "rows", this::decodeSite));
        break;
      default:
        break;
    }
  }

  /**
   * Passes the histograms to the sink. They are summed here, so that each is compressed only once.
   */
  void finish() {
    histograms.forEach(
        (name, histogram) -> sink.addHistogram(name, EncodedHistogram.of(histogram)));
  }

  private void addHistogram(String name, Histogram values) {
    Histogram previous = histograms.putIfAbsent(name, values);
    if (previous != null) {
      previous.add(values);
    }
  }

  private static CounterSnapshot decodeSnapshot(JsonRecord record) {
    JsonRecord byKind = record.getObject("groups");
    Map<ThreadKind, Counters> groups = new EnumMap<>(ThreadKind.class);
    for (ThreadKind kind : ThreadKind.values()) {
      if (byKind.has(kind.key)) {
        groups.put(kind, decodeCounters(byKind, kind.key));
      }
    }
    JsonRecord gaugeValues = record.getObject("gauges");
    Map<Gauge, Long> gauges = new EnumMap<>(Gauge.class);
    for (Gauge gauge : Gauge.values()) {
      if (gaugeValues.has(gauge.key)) {
        gauges.put(gauge, gaugeValues.getNonNegativeLong(gauge.key));
      }
    }
    return new CounterSnapshot(
        record.getLong("time"),
        decodeCounters(record, "process"),
        decodeCounters(record, "children"),
        groups,
        gauges);
  }

  private TaskAttempt decodeAttempt(JsonRecord record) {
    TaskAttempt.Builder attempt =
        TaskAttempt.builder(record.getString("id"), record.getString("stage"))
            .time(
                record.getLong("start"),
                record.getLong("end"),
                record.getNonNegativeLong("wallNanos"))
            .counters(decodeCounters(record, "counters"))
            .phases(decodeRows(record, "phases", RecordDecoder::decodePhase))
            .taskMetrics(record.getMap("work", Long.class))
            .failure(record.getString("failure"));
    String key = record.getString("outcome");
    for (Outcome outcome : Outcome.values()) {
      if (outcome.key.equals(key)) {
        attempt.outcome(outcome);
      }
    }
    if (record.has("walls")) {
      attempt.aggregate(
          record.getNonNegativeLong("count"),
          EncodedHistogram.fromBase64(record.getString("walls")));
    }
    // The attempt's counters are valid even if the line that defined its stack is lost.
    long lastStack = record.getNonNegativeLong("lastStack");
    return attempt
        .lastStack(stacks.has(lastStack) ? stacks.get(lastStack) : CallStack.EMPTY)
        .build();
  }

  private static Counters decodeCounters(JsonRecord record, String key) {
    JsonRecord values = record.getObject(key);
    Counters.Builder counters = Counters.builder();
    for (Counter counter : Counter.values()) {
      if (values.has(counter.key)) {
        counters.set(counter, values.getLong(counter.key));
      }
    }
    return counters.build();
  }

  private static Phase decodePhase(JsonRecord row) {
    return new Phase(
        row.getString("name"),
        row.getLong("start"),
        row.getNonNegativeLong("wallNanos"),
        decodeCounters(row, "counters"));
  }

  private static ThreadUsage decodeThread(JsonRecord row) {
    return new ThreadUsage(
        row.getString("name"),
        decodeThreadKind(row),
        row.getNonNegativeLong("count"),
        decodeCounters(row, "counters"));
  }

  private static MethodTiming decodeMethodTiming(JsonRecord row) {
    return new MethodTiming(
        row.getString("method"),
        row.getNonNegativeLong("calls"),
        row.getNonNegativeLong("selfNanos"),
        row.getNonNegativeLong("totalNanos"),
        EncodedHistogram.fromBase64(row.getString("durations")));
  }

  private AllocationSite decodeSite(JsonRecord row) {
    return new AllocationSite(
        stacks.get(row.getLong("stack")),
        row.getNonNegativeLong("allocatedBytes"),
        row.getNonNegativeLong("allocatedObjects"),
        row.getNonNegativeLong("liveBytes"),
        row.getNonNegativeLong("liveObjects"));
  }

  /** A version 1 profile may record waits of unknown cause as I/O waits without a stack. */
  private void addWeightedStacks(WeightedStacks table) {
    Map<StackMetric, WeightedStacks.Builder> byMetric = new EnumMap<>(StackMetric.class);
    for (int row = 0; table.metric == StackMetric.IO_WAIT && row < table.size(); row++) {
      CallStack stack = table.getStack(row);
      boolean isUnsampled = stack.depth == 1 && stack.frame.equals(CallStack.UNSAMPLED);
      byMetric
          .computeIfAbsent(
              isUnsampled ? StackMetric.UNKNOWN_WAIT : table.metric,
              key -> new WeightedStacks.Builder())
          .add(stack, (double) table.getAmount(row), (double) table.getCount(row));
    }
    if (byMetric.containsKey(StackMetric.UNKNOWN_WAIT)) {
      byMetric.forEach((metric, rows) ->
          sink.addWeightedStacks(
              rows.build(table.startMillis, table.endMillis, table.labels, metric)));
    } else {
      sink.addWeightedStacks(table);
    }
  }

  private void decodeWeightedStacks(JsonRecord record) {
    long[] rows = record.getTriples("rows");
    CallStack[] rowStacks = new CallStack[rows.length / 3];
    long[] amounts = new long[rowStacks.length];
    long[] counts = new long[rowStacks.length];
    for (int row = 0; row < rowStacks.length; row++) {
      rowStacks[row] = stacks.get(rows[3 * row]);
      amounts[row] = JsonRecord.checkNonNegative("amount", rows[3 * row + 1]);
      counts[row] = JsonRecord.checkNonNegative("count", rows[3 * row + 2]);
    }
    SampleLabels labels =
        new SampleLabels(
            record.getString("stage"),
            record.getString("attempt"),
            record.getString("phase"),
            decodeThreadKind(record),
            record.getString("thread"));
    String key = record.getString("metric");
    for (StackMetric metric : StackMetric.values()) {
      if (metric.key.equals(key)) {
        addWeightedStacks(
            new WeightedStacks(
                record.getLong("start"),
                record.getLong("end"),
                labels,
                metric,
                rowStacks,
                amounts,
                counts));
      }
    }
  }

  private static ThreadKind decodeThreadKind(JsonRecord record) {
    String key = record.getString("kind");
    for (ThreadKind kind : ThreadKind.values()) {
      if (kind.key.equals(key)) {
        return kind;
      }
    }
    return ThreadKind.OTHER;
  }

  private static <T> List<T> decodeRows(
      JsonRecord record, String key, Function<JsonRecord, T> decode) {
    return record.getList(key, JsonRecord.class).stream().map(decode).collect(Collectors.toList());
  }
}
