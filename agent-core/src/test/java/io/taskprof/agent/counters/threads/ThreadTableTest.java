package io.taskprof.agent.counters.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import io.taskprof.agent.attempt.AttemptTracker;
import io.taskprof.agent.counters.ProcessCounterSource;
import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.ThreadKind;
import java.util.List;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(LINUX)
class ThreadTableTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "CMS importer",
        "G1 results loader",
        "GC Worker-3",
        "JVMCI test",
        "Finalizer-pool-1",
        "JFR uploader"
      })
  void applicationThreadWithPrefixOfJvmThreadIsTaskThread(String name) throws InterruptedException {
    Phaser phaser = new Phaser(2);
    Thread thread =
        Thread.ofPlatform()
            .name(name)
            .start(() -> {
              phaser.arriveAndAwaitAdvance();
              phaser.arriveAndAwaitAdvance();
            });
    ThreadTable table =
        new ThreadTable(ProcessCounterSource.create(new ProcReader()), new AttemptTracker());
    phaser.arriveAndAwaitAdvance();
    try {
      table.scanThreads(true, true);
    } finally {
      phaser.arrive();
      thread.join();
    }

    assertThat(findKinds(table, name)).containsExactly(ThreadKind.TASK);
    assertThat(findKinds(table, "VM Thread")).containsExactly(ThreadKind.GC);
    assertThat(findKinds(table, "C1 CompilerThre")).containsOnly(ThreadKind.JIT);
    assertThat(findKinds(table, "Finalizer")).containsExactly(ThreadKind.OTHER);
  }

  private static List<ThreadKind> findKinds(ThreadTable table, String name) {
    return table.getRecentThreads().stream()
        .filter(thread -> thread.getName().equals(name))
        .map(thread -> thread.getKind(true))
        .toList();
  }
}
