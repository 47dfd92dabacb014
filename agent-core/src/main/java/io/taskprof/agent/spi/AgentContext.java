package io.taskprof.agent.spi;

import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.agent.support.AgentOptions;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StageInfo;
import java.lang.instrument.Instrumentation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The recorder, as extensions see it. All methods are thread-safe, and only {@link #flush} and
 * {@link #awaitSampling} block.
 */
public interface AgentContext {
  /** Returns the current options. {@link #addOptions} may replace them at any time. */
  AgentOptions getOptions();

  /** Overrides options with those in {@code name=value,name=value}. Invalid ones are logged. */
  void addOptions(String optionText);

  /** Returns null if the Spark plugin started the recorder, without {@code -javaagent}. */
  @Nullable Instrumentation getInstrumentation();

  /** Returns the main class, or the path of the jar for {@code java -jar}. */
  String getMainClass();

  /** Returns {@link Profile#jvmId}, which is empty until the recorder thread has started. */
  String getJvmId();

  /** Returns null before the first snapshot, and while no output directory is writable. */
  @Nullable ProfileFiles getFiles();

  AttemptRegistry getAttempts();

  /**
   * Records a property, unless {@code value} is null or empty. {@link PropertyKeys#ENGINE} removes
   * the implicit attempt that covers an engineless JVM. The option {@code host} and {@code NM_HOST}
   * override {@link PropertyKeys#HOST}.
   */
  void setProperty(String key, @Nullable String value);

  /** Records {@code stage}, replacing an earlier one with the same id. */
  void setStage(StageInfo stage);

  void addListener(RecorderListener listener);

  /** Takes effect at the next snapshot, or when JFR starts if that is later. */
  void addEventConsumer(JfrEventConsumer consumer);

  /** Returns an unmodifiable view, which includes consumers that are added later. */
  List<JfrEventConsumer> getEventConsumers();

  /** Waits up to {@code timeoutMillis} for stack sampling to start, and returns whether it has. */
  boolean awaitSampling(long timeoutMillis);

  /** Requests a flush with {@code FlushReason.REQUESTED}, and does not wait for it. */
  void requestFlush();

  /**
   * Requests a flush, and waits up to {@code timeoutMillis} for it.
   *
   * @return the profile of the latest flush, which after a timeout is an earlier one, or null
   */
  @Nullable Profile flush(long timeoutMillis);

  /** Makes {@code profile.out} refer to the job's report, instead of explaining how to make one. */
  void markIncludedInJobReport();

  /** Sets how long the JVM's shutdown waits for the final flush. */
  void setShutdownTimeout(long timeoutMillis);
}
