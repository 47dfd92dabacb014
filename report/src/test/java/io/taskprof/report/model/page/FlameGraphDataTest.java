package io.taskprof.report.model.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.profile.compact.StackReducer;
import io.taskprof.report.format.JsonWriter;
import io.taskprof.report.job.TestProfileBuilder;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class FlameGraphDataTest {
  private static final int HOST_COUNT = 300;
  private static final int METHOD_COUNT = 2000;

  @Test
  void resamplingPreservesSliceTotalsAndWeightOfSmallStacks() throws IOException {
    FlameGraphData flameGraphs = new FlameGraphData("host");
    for (int host = 0; host < HOST_COUNT; host++) {
      WeightedStacks.Builder stacks = new WeightedStacks.Builder();
      for (int method = 0; method < METHOD_COUNT; method++) {
        stacks.add(CallStack.of("Job.m" + method), method % 2 == 0 ? 300 : 100, 1);
      }
      TestProfileBuilder profile = new TestProfileBuilder("jvm", "host" + host);
      profile.builder.addWeightedStacks(
          stacks.build(0, 0, TestProfileBuilder.createTaskScope("map", ""), StackMetric.USER));
      flameGraphs.add(profile.buildJob(), (jvm, labels) -> List.of(jvm.host));
    }
    List<String> messages = new ArrayList<>();
    Map<String, Object> data = flameGraphs.toPageData(messages);
    List<?> frames = (List<?>) data.get("frames");
    List<?> frameByNode = (List<?>) data.get("frameByNode");
    StringWriter json = new StringWriter();
    JsonWriter.writePageData(data.get("slices"), json);

    int rowCount = 0;
    long evenMethodMicros = 0;
    Matcher slice = Pattern.compile(",\\[([\\d,]+)],\\[([\\d,]+)]").matcher(json.toString());
    while (slice.find()) {
      int[] nodes = parseInts(slice.group(1));
      int[] amounts = parseInts(slice.group(2));
      assertThat(Arrays.stream(amounts).sum()).isEqualTo(200 * METHOD_COUNT);
      rowCount += nodes.length;
      for (int i = 0; i < nodes.length; i++) {
        String frame = (String) frames.get((Integer) frameByNode.get(nodes[i]));
        evenMethodMicros += Integer.parseInt(frame.substring(5)) % 2 == 0 ? amounts[i] : 0;
      }
    }
    assertThat(rowCount).isBetween(200_000, 300_000);
    assertThat(evenMethodMicros).isCloseTo(150L * METHOD_COUNT * HOST_COUNT, withinPercentage(1));
    assertThat(messages).containsExactly(StackReducer.RESAMPLED_MESSAGE);
  }

  private static int[] parseInts(String list) {
    return Arrays.stream(list.split(",", -1)).mapToInt(Integer::parseInt).toArray();
  }
}
