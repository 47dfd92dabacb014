package io.taskprof.agent.counters.threads;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.Counters;
import io.taskprof.profile.ThreadKind;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThreadRankingTest {
  private final Thread fallback = new Thread("fallback");

  @Test
  void samplesTaskThreadsAndActiveThreadsByRecentCpuTime() {
    List<OsThread> threads =
        List.of(
            createThread("idle task", ThreadKind.TASK, 0),
            createThread("busy task", ThreadKind.TASK, 50),
            createThread("idle helper", null, 1),
            createThread("busy helper", null, 90),
            createThread("profiler", ThreadKind.PROFILER, 99));

    ThreadRanking ranking = new ThreadRanking(threads, false, false);

    assertThat(ranking.getBusyThreads())
        .map(Thread::getName)
        .containsExactly("busy helper", "busy task", "idle task");
    assertThat(ranking.getBusiestTaskThread(fallback).getName()).isEqualTo("busy task");
  }

  @Test
  void samplesOnlyMainAmongIdleThreadsOfEnginelessJvm() {
    List<OsThread> threads =
        List.of(createThread("selector", null, 1), createThread("main", null, 0));

    ThreadRanking ranking = new ThreadRanking(threads, true, false);

    assertThat(ranking.getBusyThreads()).map(Thread::getName).containsExactly("main");
    assertThat(ranking.getBusiestTaskThread(fallback)).isSameAs(fallback);
  }

  private static OsThread createThread(String name, ThreadKind kind, long cpuMillis) {
    OsThread thread = new OsThread(1);
    thread.name = name;
    thread.kind = kind;
    thread.javaThread = new Thread(name);
    thread.recentCpuNanos = cpuMillis * 1_000_000;
    thread.counters = Counters.ofCpu(thread.recentCpuNanos, 0);
    return thread;
  }
}
