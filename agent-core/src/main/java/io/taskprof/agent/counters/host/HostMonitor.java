package io.taskprof.agent.counters.host;

import io.taskprof.agent.jvm.MonotonicClock;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.FlushContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.AgentOptions;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.ProfileSink;
import io.taskprof.profile.PropertyKeys;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Records the host's settings once and its counters periodically, and starts stack sampling as the
 * options {@code hosts} and {@code trigger} specify.
 */
public final class HostMonitor implements RecorderListener {
  /** The bounds of the period between host snapshots, which is a quarter of the JVM's age. */
  private static final long MIN_PERIOD_MILLIS = 2_000;

  private static final long MAX_PERIOD_MILLIS = 10_000;

  /** An engine may request many consecutive flushes. */
  private static final long MIN_FLUSH_INTERVAL_MILLIS = 200;

  /** The time within which an engine sets the host name that the option {@code hosts} matches. */
  private static final long HOST_NAME_TIMEOUT_MILLIS = 60_000;

  private static final String TRIGGER_MESSAGE =
      "Sustained high system time started stack sampling; earlier time may have no stacks.";

  private final AgentContext context;
  private @Nullable Readers readers;
  private long firstMillis;
  private long lastMillis;
  private boolean samplingStarted;

  /** Created on the recorder thread, so that {@code premain} loads none of these classes. */
  private static final class Readers {
    final HostReader host;
    final SyscallSampler syscalls =
        new SyscallSampler(new HostFiles(""), System.getProperty("os.arch", ""));
    final StackTrigger trigger = new StackTrigger();

    Readers(String root) {
      host = new HostReader(root);
    }
  }

  public HostMonitor(AgentContext context) {
    this.context = context;
  }

  @Override
  public void onSnapshot(FlushContext recording, CounterSnapshot snapshot) {
    if (readers == null) {
      readers = new Readers(context.getOptions().getString(AgentOption.ROOT));
      firstMillis = snapshot.timeMillis;
      recording.getSink().putProperties(readers.host.readProperties());
    } else {
      readers.syscalls.sampleThreads(recording.getTaskThreadIds());
    }
    long quarterAgeMillis = (snapshot.timeMillis - firstMillis) / 4;
    recordCounters(
        recording.getSink(),
        Math.max(MIN_PERIOD_MILLIS, Math.min(MAX_PERIOD_MILLIS, quarterAgeMillis)));
    if (!samplingStarted
        && (isListedHost(recording, snapshot)
            || isTriggered(recording, snapshot, readers.trigger))) {
      samplingStarted = true;
      recording.startSampling();
    }
  }

  private boolean isListedHost(FlushContext recording, CounterSnapshot snapshot) {
    AgentOptions options = context.getOptions();
    return options.has(AgentOption.HOSTS)
        && snapshot.timeMillis - firstMillis < HOST_NAME_TIMEOUT_MILLIS
        && StackTrigger.isListedHost(
            recording.getProfile().getProperty(PropertyKeys.HOST),
            options.getList(AgentOption.HOSTS));
  }

  private boolean isTriggered(
      FlushContext recording, CounterSnapshot snapshot, StackTrigger trigger) {
    double percent = context.getOptions().getNumber(AgentOption.TRIGGER);
    boolean isTriggered = percent > 0 && trigger.hasSustainedSystemTime(snapshot, percent);
    if (isTriggered) {
      recording.getSink().addDiagnostic(TRIGGER_MESSAGE);
    }
    return isTriggered;
  }

  @Override
  public void onFlush(FlushContext recording, FlushReason reason) {
    if (reason != FlushReason.PERIODIC) {
      recordCounters(recording.getSink(), MIN_FLUSH_INTERVAL_MILLIS);
    }
  }

  private void recordCounters(ProfileSink sink, long intervalMillis) {
    long nowMillis = MonotonicClock.getEpochMillis();
    if (readers != null && nowMillis - lastMillis >= intervalMillis) {
      lastMillis = nowMillis;
      Map<String, Long> values = readers.host.readCounters();
      values.putAll(readers.syscalls.getCounts());
      sink.addHostSnapshot(new HostSnapshot(nowMillis, values));
    }
  }
}
