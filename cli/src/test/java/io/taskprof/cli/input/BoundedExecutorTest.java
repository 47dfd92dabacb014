package io.taskprof.cli.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class BoundedExecutorTest {
  @Test
  void awaitCompletionIncludesTasksThatTasksSubmit() {
    AtomicInteger completedCount = new AtomicInteger();
    try (BoundedExecutor executor = new BoundedExecutor()) {
      for (int round = 1; round <= 2; round++) {
        executor.execute(() -> {
          for (int i = 0; i < 1_000; i++) {
            executor.execute(completedCount::incrementAndGet);
          }
        });
        executor.awaitCompletion();
        assertThat(completedCount).hasValue(1_000 * round);
      }
    }
  }

  @Test
  void rethrowsFailureOfTask() {
    Error failure = new OutOfMemoryError();
    try (BoundedExecutor executor = new BoundedExecutor()) {
      executor.execute(() -> {
        throw failure;
      });

      assertThatThrownBy(executor::awaitCompletion).isSameAs(failure);
      assertThatThrownBy(() -> executor.execute(() -> {})).isSameAs(failure);
    }
  }
}
