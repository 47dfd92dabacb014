package io.taskprof.agent.hprof;

import io.taskprof.agent.jfr.parser.JfrChunk;
import io.taskprof.agent.jfr.parser.JfrRecord;
import io.taskprof.agent.spi.JfrEventConsumer;
import java.util.Collections;
import java.util.Map;

/**
 * Implements {@code monitor=y}: lowers the minimum duration at which JFR records a monitor wait.
 */
final class MonitorThresholdOverride implements JfrEventConsumer {
  @Override
  public Map<String, String> getSettings() {
    return Collections.singletonMap("jdk.JavaMonitorEnter#threshold", "20 us");
  }

  @Override
  public void onEvent(JfrChunk chunk, JfrRecord event) {}
}
