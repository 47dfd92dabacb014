package io.taskprof.profile.compact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class StackResamplerTest {
  private static final SampleLabels LABELS =
      new SampleLabels("map", "", "", ThreadKind.TASK, "main");

  @Property(seed = "11", tries = 100)
  void keepsTotalsCountsAndCompleteStacksWithinLimit(
      @ForAll long seed, @ForAll @IntRange(min = 20_000, max = 200_000) int maxBytes) {
    List<WeightedStacks> input = createRandomTables(seed);

    List<WeightedStacks> result = StackResampler.resample(input, maxBytes);

    assertThat(StackResampler.estimateBytes(result)).isLessThanOrEqualTo(maxBytes);
    assertThat(result).hasSameSizeAs(input);
    for (int i = 0; i < input.size(); i++) {
      assertThat(result.get(i).getTotal()).isEqualTo(input.get(i).getTotal());
      assertThat(sumCounts(result.get(i))).isEqualTo(sumCounts(input.get(i)));
      assertThat(sumAmounts(input.get(i), stack -> stack).keySet())
          .containsAll(sumAmounts(result.get(i), stack -> stack).keySet());
    }
    assertThat(StackResampler.resample(createRandomTables(seed), maxBytes))
        .map(table -> sumAmounts(table, stack -> stack))
        .isEqualTo(result.stream().map(table -> sumAmounts(table, stack -> stack)).toList());
  }

  @Test
  void returnsInputThatFitsUnchanged() {
    List<WeightedStacks> input = createRandomTables(1);

    assertThat(StackResampler.resample(input, StackResampler.estimateBytes(input)))
        .map(table -> sumAmounts(table, stack -> stack))
        .isEqualTo(input.stream().map(table -> sumAmounts(table, stack -> stack)).toList());
  }

  @Test
  void expectedAmountOfEachStackIsItsTrueAmount() {
    WeightedStacks.Builder rows = new WeightedStacks.Builder();
    IntStream.rangeClosed(1, 40).forEach(i -> rows.add(CallStack.of("main", "m" + i), 100 * i, 1));
    int runCount = 5_000;
    Map<String, Long> sums = new HashMap<>();
    for (int run = 0; run < runCount; run++) {
      // The end time is part of the seed.
      WeightedStacks result = resample(rows.build(0, run, LABELS, StackMetric.USER), 2_000);
      assertThat(result.size()).isBetween(8, 12);
      sumAmounts(result, stack -> stack.frame).forEach((m, sum) -> sums.merge(m, sum, Long::sum));
    }

    for (int i = 1; i <= 40; i++) {
      // The standard error is at most 60 µs.
      assertThat(sums.get("m" + i) / runCount).isCloseTo(100L * i, within(200L));
    }
  }

  @Test
  void keepsSelfTimeOfMethodsWithOnlyLowWeightStacks() {
    WeightedStacks.Builder rows =
        new WeightedStacks.Builder().add(CallStack.of("main", "hot"), 500_000, 7);
    for (int i = 0; i < 10_000; i++) {
      rows.add(CallStack.of("main", "caller" + i, i % 4 == 0 ? "rare" : "common"), 100, 1);
    }

    WeightedStacks result = resample(rows.build(0, 1, LABELS, StackMetric.USER), 100_000);

    Map<String, Long> byMethod = sumAmounts(result, stack -> stack.frame);
    assertThat(result.size()).isBetween(300, 600);
    assertThat(byMethod).containsOnlyKeys("hot", "rare", "common").containsEntry("hot", 500_000L);
    assertThat(byMethod.get("rare")).isCloseTo(250_000, withinPercentage(1.5));
    assertThat(result.getCount(0)).isEqualTo(7);
  }

  @Test
  void keepsMeanObjectSizeOfEachClass() {
    WeightedStacks.Builder rows = new WeightedStacks.Builder();
    for (int i = 0; i < 2_000; i++) {
      rows.add(CallStack.of("caller" + i, "Small"), 16_000, 1_000);
      rows.add(CallStack.of("caller" + i, "Large"), 16_000, 1);
    }

    WeightedStacks result = resample(rows.build(0, 1, LABELS, StackMetric.ALLOCATED), 50_000);

    assertThat(
            IntStream.range(0, result.size())
                .filter(row -> result.getStack(row).frame.equals("Large"))
                .mapToLong(result::getCount)
                .sum())
        .isCloseTo(2_000, withinPercentage(3));
  }

  @Test
  void highWeightTableKeepsSamplesAmongManyLowWeightTables() {
    WeightedStacks.Builder highWeightRows = new WeightedStacks.Builder();
    List<WeightedStacks> input = new ArrayList<>();
    for (int i = 0; i < 1_000; i++) {
      highWeightRows.add(CallStack.of("m" + i), 1_000, 1);
      input.add(
          new WeightedStacks.Builder()
              .add(CallStack.of("cold" + i), 1, 1)
              .build(0, 1, LABELS, StackMetric.USER));
    }
    input.add(highWeightRows.build(0, 1, LABELS, StackMetric.USER));

    // Half of the limit holds 338 rows of 148 bytes.
    assertThat(StackResampler.resample(input, 100_000).getLast().size()).isBetween(250, 338);
  }

  private static WeightedStacks resample(WeightedStacks table, long maxBytes) {
    return StackResampler.resample(List.of(table), maxBytes).getFirst();
  }

  /** One metric has amounts of 0 only, as the user time of samples in system calls does. */
  private static List<WeightedStacks> createRandomTables(long seed) {
    Random random = new Random(seed);
    List<WeightedStacks> tables = new ArrayList<>();
    for (StackMetric metric : StackMetric.values()) {
      WeightedStacks.Builder rows = new WeightedStacks.Builder();
      for (int row = random.nextInt(300); row > 0; row--) {
        CallStack stack = CallStack.EMPTY;
        for (int depth = random.nextInt(8); depth > 0; depth--) {
          stack = stack.push("m" + random.nextInt(6), random.nextInt(2));
        }
        long amount = metric == StackMetric.PARK ? 0 : random.nextLong(1L << random.nextInt(40));
        rows.add(stack, (double) amount, random.nextInt(5));
      }
      tables.add(rows.build(0, 1, LABELS, metric));
    }
    return tables;
  }

  private static <K> Map<K, Long> sumAmounts(WeightedStacks table, Function<CallStack, K> getKey) {
    Map<K, Long> sums = new HashMap<>();
    for (int row = 0; row < table.size(); row++) {
      sums.merge(getKey.apply(table.getStack(row)), table.getAmount(row), Long::sum);
    }
    return sums;
  }

  private static long sumCounts(WeightedStacks table) {
    return IntStream.range(0, table.size()).mapToLong(table::getCount).sum();
  }
}
