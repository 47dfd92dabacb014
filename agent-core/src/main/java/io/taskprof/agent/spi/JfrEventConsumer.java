package io.taskprof.agent.spi;

import io.taskprof.agent.jfr.parser.JfrChunk;
import io.taskprof.agent.jfr.parser.JfrRecord;
import java.util.Map;

/** Enables additional JFR events and consumes them. Register it before JFR starts. */
public interface JfrEventConsumer {
  /** JFR settings such as {@code jdk.OldObjectSample#enabled}, which override the defaults. */
  Map<String, String> getSettings();

  /**
   * Called on the recorder thread for every event of each dump, before {@link
   * RecorderListener#onFlush}.
   */
  void onEvent(JfrChunk chunk, JfrRecord event) throws Exception;
}
