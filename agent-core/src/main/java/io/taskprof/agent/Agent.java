package io.taskprof.agent;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.support.AgentLog;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** The entry points that start the JVM's one recorder: {@code -javaagent} and the Spark plugin. */
public final class Agent {
  private static @Nullable Recorder recorder;

  private Agent() {}

  /** If {@code -javaagent} is given twice, the later options override the earlier ones. */
  public static synchronized void premain(
      @Nullable String options, Instrumentation instrumentation) {
    try {
      String optionText = options == null ? "" : options;
      if (recorder == null) {
        startRecorder(optionText, instrumentation);
      } else {
        recorder.addOptions(optionText);
      }
    } catch (Throwable e) {
      // An exception from premain would abort the JVM.
      AgentLog.logError("starting", e);
    }
  }

  /**
   * Returns the running recorder, or else starts one without bytecode instrumentation.
   *
   * @param initialOptions {@code name=value,name=value}; ignored if the recorder already runs
   */
  public static synchronized AgentContext getOrStart(String initialOptions) {
    return recorder == null ? startRecorder(initialOptions, null) : recorder;
  }

  private static Recorder startRecorder(String options, @Nullable Instrumentation instrumentation) {
    Recorder created = new Recorder(JvmProperties.getLaunchTarget(), instrumentation);
    // Assigned first, so that a failed start is not repeated.
    recorder = created;
    created.start(options);
    return created;
  }
}
