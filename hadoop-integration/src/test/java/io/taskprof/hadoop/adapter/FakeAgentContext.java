package io.taskprof.hadoop.adapter;

import io.taskprof.agent.attempt.AttemptAggregator;
import io.taskprof.agent.attempt.AttemptTracker;
import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.AttemptRegistry;
import io.taskprof.agent.spi.JfrEventConsumer;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.support.AgentOptions;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.StageInfo;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps what an adapter reports in memory. Attempts go through the real tracker. */
public final class FakeAgentContext implements AgentContext {
  public final Map<String, String> properties = new ConcurrentHashMap<>();
  public final List<StageInfo> stages = new ArrayList<>();
  public int flushCount;
  public int flushRequestCount;
  public volatile boolean isIncludedInJobReport;

  private final String mainClass;
  private final AttemptTracker attempts = new AttemptTracker();
  private final AttemptAggregator aggregator = new AttemptAggregator(attempts);
  private final ProfileBuilder profile = new ProfileBuilder("jvm", 1);
  private AgentOptions options = AgentOptions.DEFAULTS;

  public FakeAgentContext(String mainClass) {
    this.mainClass = mainClass;
  }

  public Profile buildProfile() {
    aggregator.aggregate(profile, Outcome.UNKNOWN, "");
    return profile.build();
  }

  @Override
  public AgentOptions getOptions() {
    return options;
  }

  @Override
  public void addOptions(String optionText) {
    options = options.with(optionText);
  }

  @Override
  public Instrumentation getInstrumentation() {
    return null;
  }

  @Override
  public String getMainClass() {
    return mainClass;
  }

  @Override
  public String getJvmId() {
    return "jvm";
  }

  @Override
  public ProfileFiles getFiles() {
    return null;
  }

  @Override
  public AttemptRegistry getAttempts() {
    return attempts;
  }

  @Override
  public void setProperty(String key, String value) {
    if (value != null && !value.isEmpty()) {
      properties.put(key, value);
    }
  }

  @Override
  public void setStage(StageInfo stage) {
    stages.add(stage);
  }

  @Override
  public void addListener(RecorderListener listener) {}

  @Override
  public void addEventConsumer(JfrEventConsumer consumer) {}

  @Override
  public List<JfrEventConsumer> getEventConsumers() {
    return List.of();
  }

  @Override
  public boolean awaitSampling(long timeoutMillis) {
    return false;
  }

  @Override
  public void requestFlush() {
    flushRequestCount++;
  }

  @Override
  public Profile flush(long timeoutMillis) {
    flushCount++;
    return buildProfile();
  }

  @Override
  public void markIncludedInJobReport() {
    isIncludedInJobReport = true;
  }

  @Override
  public void setShutdownTimeout(long timeoutMillis) {}
}
