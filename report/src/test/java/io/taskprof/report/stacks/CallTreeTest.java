package io.taskprof.report.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackMetric;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CallTreeTest {
  private static final String LOGGER = "java.util.logging.Logger.";
  private static final String SPARK = "org.apache.spark.";

  @Test
  void keepsLibraryEntryWhoseTimeIsSpreadOverManyLeaves() {
    String prefix = "a.Job.main;a.Job.run;a.Job.map;" + LOGGER + "info;" + LOGGER + "log;";
    List<WeightedStack> stacks =
        IntStream.range(0, 100)
            .mapToObj(i -> createStack(prefix + LOGGER + "doLog;java.util.Leaf.m" + i, 1))
            .toList();
    assertThat(format(CallTree.build(stacks, 20)))
        .containsExactly(
            "100 a.Job.main",
            "100 ... a.Job.map",
            "100 " + LOGGER + "info",
            "100 ... " + LOGGER + "doLog");
  }

  @Test
  void sortsBranchesByDescendingWeight() {
    assertThat(
            formatTree(
                createStack("a.A.main;a.A.x;a.A.fork;a.A.small;a.A.y;a.A.leaf", 30),
                createStack("a.A.main;a.A.x;a.A.fork;a.A.large", 69),
                createStack("a.A.main;a.A.x;a.A.fork;a.A.belowThreshold", 1)))
        .containsExactly(
            "100 a.A.main",
            "100 ... a.A.fork",
            " +69 a.A.large",
            " +30 a.A.small",
            " 30 ... a.A.leaf");
  }

  @Test
  void keepsFramesWhereSelfTimeAddsUpToThreshold() {
    assertThat(
            formatTree(
                createStack("a.A.main;a.A.b", 1),
                createStack("a.A.main;a.A.b;a.A.c", 1),
                createStack("a.A.main;a.A.b;a.A.c;a.A.d;a.A.e", 40),
                createStack("a.A.main;a.A.b;a.A.c;a.A.d;a.A.e;a.A.f;a.A.g", 58)))
        .containsExactly("100 a.A.main", "99 ... a.A.c", "98 ... a.A.e", "58 ... a.A.g");
  }

  @Test
  void omitsDispatchFramesThatOnlyForwardCalls() {
    assertThat(
            formatPath(
                "java.lang.Thread.run",
                SPARK + "Task.run",
                "scala.collection.Iterator.hasNext",
                SPARK + "sql.Codegen.next",
                "scala.Option.map",
                SPARK + "sql.Udf.apply",
                "java.lang.reflect.Method.invoke",
                "a.Job.parse",
                "scala.util.matching.Regex.<init>",
                "java.util.regex.Pattern.compile",
                "java.util.regex.Pattern.expr"))
        .containsExactly(
            "1 ... " + SPARK + "Task.run",
            "1 ... " + SPARK + "sql.Udf.apply",
            "1 ... a.Job.parse",
            "1 scala.util.matching.Regex.<init>",
            "1 ... java.util.regex.Pattern.expr");
  }

  @Test
  void keepsCallerOfEngineUtility() {
    assertThat(
            formatPath(
                SPARK + "Task.run",
                SPARK + "sql.Writer.write",
                SPARK + "sql.StateStore.commit",
                SPARK + "util.ThreadUtils.await",
                SPARK + "util.ThreadUtils.awaitResult",
                "java.lang.Object.wait"))
        .containsExactly(
            "1 " + SPARK + "Task.run",
            "1 ... " + SPARK + "sql.StateStore.commit",
            "1 ... " + SPARK + "util.ThreadUtils.awaitResult",
            "1 java.lang.Object.wait");
  }

  @Test
  void distinguishesLibrariesByPackageAndOrigin() {
    assertThat(Libraries.areDifferent(SPARK + "sql.A.a", SPARK + "rdd.B.b")).isFalse();
    assertThat(Libraries.areDifferent("java.io.A.a", "sun.nio.ch.B.b")).isFalse();
    assertThat(Libraries.areDifferent("Job.map", "Parser.parse")).isFalse();
    assertThat(Libraries.areDifferent(SPARK + "sql.A.a", "org.apache.parquet.B.b")).isTrue();
    assertThat(Libraries.areDifferent(SPARK + "sql.A.a", SPARK + "examples.B.b")).isTrue();
    assertThat(Libraries.areDifferent("com.acme.Job.map", "com.ibm.icu.B.b")).isTrue();
    assertThat(Libraries.areDifferent("com.sun.tools.javac.A.a", "java.util.B.b")).isTrue();
  }

  @Test
  void showsDeepRecursionBetweenLibrariesOnce() {
    String stack = "a.A.visit;b.B.accept;".repeat(20_000) + "b.B.leaf";
    assertThat(formatTree(createStack(stack, 1)))
        .containsExactly("1 a.A.visit", "1 b.B.accept", "1 a.A.visit", "1 ... b.B.leaf");
  }

  @Test
  void raisesThresholdUntilLinesFit() {
    List<WeightedStack> stacks =
        List.of(
            createStack("a.A.main;a.A.x", 60),
            createStack("a.A.main;a.A.y", 30),
            createStack("a.A.main;a.A.z", 10));
    assertThat(format(CallTree.build(stacks, 3)))
        .containsExactly("100 a.A.main", " +60 a.A.x", " +30 a.A.y");
    assertThat(format(CallTree.build(stacks, 1))).containsExactly("100 a.A.main", "60 a.A.x");
  }

  @Test
  void showsOnlyExcessOverBaselineEvenIfCallerHasNone() {
    CallTree tree =
        CallTree.build(
            List.of(
                new WeightedStack(CallStack.of("a.A.main", "a.A.same"), StackMetric.USER, 60, 60),
                new WeightedStack(CallStack.of("a.A.main", "a.A.absent"), StackMetric.USER, 0, 30),
                new WeightedStack(CallStack.of("a.A.main", "a.A.slow"), StackMetric.USER, 10, 10),
                new WeightedStack(CallStack.of("a.A.main", "a.A.slow"), StackMetric.SYSTEM, 30, 0)),
            20);
    assertThat(
            tree.lines.stream().map(line -> line.frame + " " + line.amount + " " + line.baseline))
        .containsExactly("a.A.main 100 100", "a.A.slow 40 10");
    assertThat(tree.lines.getLast().metric).isEqualTo(StackMetric.SYSTEM);
  }

  @Test
  void hasNoLinesWithoutFrames() {
    assertThat(CallTree.build(List.of(), 20).lines).isEmpty();
    assertThat(CallTree.fromStack(CallStack.EMPTY).lines).isEmpty();
  }

  /** Each frame is named after its path, so the expected sums need no tree. */
  @Property(seed = "14", tries = 100)
  void amountsAreInclusiveSumsInAnyInputOrder(@ForAll long seed) {
    Random random = new Random(seed);
    List<WeightedStack> stacks = new ArrayList<>();
    Map<String, Long> expectedAmounts = new HashMap<>();
    for (int i = 0; i < 40; i++) {
      long amount = 1L + random.nextInt(1000);
      CallStack stack = CallStack.EMPTY;
      String path = "";
      for (int depth = random.nextInt(12); depth >= 0; depth--) {
        path += random.nextInt(5) == 0 ? "b" : "a";
        stack = stack.push("lib" + path.length() / 4 + ".C." + path);
        expectedAmounts.merge(stack.frame, amount, Long::sum);
      }
      stacks.add(new WeightedStack(stack, StackMetric.USER, amount, WeightedStack.NO_BASELINE));
    }
    CallTree tree = CallTree.build(stacks, 15);
    assertThat(tree.lines)
        .hasSizeBetween(1, 15)
        .allSatisfy(line -> assertThat(line.amount).isEqualTo(expectedAmounts.get(line.frame)));
    Collections.shuffle(stacks, random);
    assertThat(format(CallTree.build(stacks, 15))).isEqualTo(format(tree));
  }

  private static WeightedStack createStack(String frames, long amount) {
    return new WeightedStack(
        CallStack.of(frames.split(";", -1)), StackMetric.USER, amount, WeightedStack.NO_BASELINE);
  }

  private static List<String> formatPath(String... frames) {
    return format(CallTree.fromStack(CallStack.of(frames)));
  }

  private static List<String> formatTree(WeightedStack... stacks) {
    return format(CallTree.build(List.of(stacks), 20));
  }

  private static List<String> format(CallTree tree) {
    return tree.lines.stream()
        .map(line ->
            " ".repeat(line.level)
                + (line.startsBranch ? "+" : "")
                + line.amount
                + (line.followsOmittedFrames ? " ... " : " ")
                + line.frame)
        .toList();
  }
}
