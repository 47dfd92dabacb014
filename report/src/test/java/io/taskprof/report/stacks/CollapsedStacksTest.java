package io.taskprof.report.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.report.job.TestProfileBuilder;
import java.io.IOException;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class CollapsedStacksTest {
  @Test
  void sanitizesSeparatorsAndControlCharactersInFrames() throws IOException {
    TestProfileBuilder profile = new TestProfileBuilder("a", "node-1");
    profile.builder.addWeightedStacks(
        new WeightedStacks.Builder()
            .add(CallStack.of("a;b", "", "c\nd\u001b", "Map 1"), 5, 1)
            .add(CallStack.of("größer"), 7, 1)
            .add(CallStack.of("zeroAmount"), 0, 1)
            .build(0, 1, TestProfileBuilder.createTaskScope("s", ""), StackMetric.ALLOCATED));
    StringWriter out = new StringWriter();
    CollapsedStacks.write(profile.buildJob().queryStacks(StackKind.ALLOC.query), out);
    assertThat(out).hasToString("größer 7\na:b;[unnamed];c d?;Map_1 5\n");
  }
}
