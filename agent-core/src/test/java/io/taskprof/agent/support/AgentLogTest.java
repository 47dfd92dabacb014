package io.taskprof.agent.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.FileSystemException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AgentLogTest {
  @BeforeEach
  void discardEarlierNotes() {
    AgentLog.drainNotes();
  }

  @Test
  void oneCallSiteIsBoundedAndDoesNotSuppressAnother() {
    for (int index = 0; index < 1_000; index++) {
      AgentLog.addNote("repeated " + index);
    }
    AgentLog.addNote("another kind");

    List<String> notes = AgentLog.drainNotes();
    assertThat(notes)
        .filteredOn(note -> note.startsWith("repeated "))
        .hasSize(AgentLog.MAX_NOTES_PER_CALL_SITE);
    assertThat(notes)
        .containsSubsequence(
            "further notes of the same kind as this one are omitted: repeated 39", "another kind");
  }

  @Test
  void logErrorOmitsExceptionMessages() {
    AgentLog.logError("linking", new NoClassDefFoundError("canary"));
    AgentLog.logError("writing", new FileSystemException("/canary", null, "canary"));
    AgentLog.logError("reading", new IllegalStateException("canary"));

    assertThat(String.join("\n", AgentLog.drainNotes()))
        .contains("NoClassDefFoundError at AgentLogTest.java")
        .contains("FileSystemException", "IllegalStateException")
        .doesNotContain("canary");
  }
}
