package io.taskprof.agent.counters.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import io.taskprof.agent.counters.ProcStat;
import io.taskprof.agent.counters.ProcessCounterSource;
import io.taskprof.agent.support.ProcReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;

@EnabledOnOs(LINUX)
class NativeThreadMatcherTest {
  private final ProcReader reader = new ProcReader();
  private final ProcessCounterSource source = ProcessCounterSource.create(reader);

  @Test
  void matchesRunningThreadButNotLauncherThread() {
    ProcStat self = ProcStat.read(reader, "/proc/thread-self");
    OsThread running = new OsThread(self.id);
    running.osName = self.name;
    OsThread launcher = new OsThread(source.pid);
    launcher.osName = "launcher";

    NativeThreadMatcher.matchThreads(
        List.of(running, launcher),
        List.of(new Thread("unstarted"), Thread.currentThread()),
        source);

    assertThat(running.getJavaThread()).isSameAs(Thread.currentThread());
    assertThat(launcher.getJavaThread()).isNull();
  }

  @Test
  void doesNotMatchAmbiguousThread() {
    OsThread running = new OsThread(ProcStat.read(reader, "/proc/thread-self").id);
    List<Thread> duplicates = List.of(Thread.currentThread(), Thread.currentThread());
    assertThat(NativeThreadMatcher.matchThreads(List.of(running), duplicates, source)).isEmpty();
    assertThat(running.getJavaThread()).isNull();
  }
}
