package io.taskprof.report.hprof;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.MethodTiming;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HprofTextWriterTest {
  private static final long START = 1_798_896_336_000L;
  private static final CallStack MAIN = CallStack.EMPTY.push("a.Main.main", 3);

  private final ProfileBuilder profile = new ProfileBuilder("jvm", START);

  @Test
  void cpuSamplesAreMeasuredTimeInIntervals() {
    addStacksOfTwoThreads();
    assertThat(render())
        .startsWith("JAVA PROFILE 1.0.1, created Sat Jan  2 13:25:36 2027\n")
        .contains(
            """
            TRACE 300001:
            \ta.B$Inner.map(B.java:7)
            \ta.Main.main(Main.java:3)
            """,
            """
            CPU SAMPLES BEGIN (total = 200) Sat Jan  2 13:25:38 2027
            rank   self  accum   count trace method
               1 60.00% 60.00%     120 300001 a.B$Inner.map
               2 25.00% 85.00%      50 300002 a.B.read
               3 15.00% 100.00%      30 300003 a.B$Inner.map
            CPU SAMPLES END
            """)
        .doesNotContain("\nSITES", "\nMONITOR", "\nCPU TIME", "(thread=");
  }

  @Test
  void appliesTraceOptions() {
    addStacksOfTwoThreads();
    assertThat(render("lineno=n", "depth=1", "interval=100", "cutoff=0.3", "thread=y"))
        .contains(
            "THREAD START (obj=30d41, id = 200001, name=\"main\", group=\"main\")\n",
            "TRACE 300001: (thread=200001)\n\ta.B$Inner.map(B.java:Unknown line)\nCPU",
            "(total = 20)",
            "   1 75.00% 75.00%      15 300001 a.B$Inner.map\nCPU SAMPLES END");
  }

  @Test
  void includesUnsampledCpuTime() {
    addStacksOfTwoThreads();
    addCpuSnapshot(3_500, 500);
    assertThat(render()).contains("(total = 400)", "   1 50.00% 50.00%     200 300001 [");
  }

  @Test
  void rowsBelowOneIntervalSumToTotal() {
    WeightedStacks.Builder stacks = new WeightedStacks.Builder();
    for (int line = 1; line <= 100; line++) {
      stacks.add(MAIN.push("a.B.map", line), 3_000, 1);
    }
    add("main", StackMetric.USER, stacks);
    addCpuSnapshot(300, 0);
    assertThat(render()).contains("(total = 30)", "  30  3.33% 100.00%       1 ");
  }

  @Test
  void limitsRowCountUnlessCutoffIsSet() {
    WeightedStacks.Builder stacks = new WeightedStacks.Builder();
    for (int line = 1; line <= 5_000; line++) {
      stacks.add(MAIN.push("a.B.map", line), 10_000, 1);
    }
    add("main", StackMetric.USER, stacks);
    addCpuSnapshot(50_000, 0);
    assertThat(render().length()).isLessThan(50_000);
    assertThat(render("cutoff=0")).contains("\n5000  0.02% 100.00% ");
  }

  @Test
  void sitesAreOrderedByLiveBytes() {
    profile.setAllocationSites(
        List.of(
            new AllocationSite(MAIN.push("java.lang.String"), 900_000, 30_000, 0, 0),
            new AllocationSite(MAIN.push("byte[]"), 12_000, 20, 6_000, 10)));
    assertThat(render("heap=sites"))
        .contains(
            """
                      percent          live          alloc'ed  stack class
             rank   self  accum     bytes objs     bytes  objs trace name
                1 100.00% 100.00%      6000   10     12000    20 300001 byte[]
                2  0.00% 100.00%         0    0    900000 30000 300001 java.lang.String
            SITES END
            """);
  }

  @Test
  void monitorsAreNamedByTheClassOfTheLock() {
    add(
        "main",
        StackMetric.LOCK_WAIT,
        new WeightedStacks.Builder().add(MAIN.push("a.Lock"), 250_000, 7));
    assertThat(render("monitor=y"))
        .contains(
            "TRACE 300001:\n\ta.Main.main(Main.java:3)\n",
            "MONITOR TIME BEGIN (total = 250 ms) ",
            "trace monitor\n   1 100.00% 100.00%       7 300001 a.Lock (Java)\nMONITOR TIME END");
  }

  @Test
  void cpuTimeRanksBySelfTimeAndCountsCalls() {
    EncodedHistogram none = EncodedHistogram.of(EncodedHistogram.newHistogram());
    profile.setMethodTimings(
        List.of(
            new MethodTiming("a.B.tiny", 5_000_000, 0, 0, none),
            new MethodTiming("a.B.slow", 3, 40_000_000, 90_000_000, none)));
    assertThat(render("cpu=times"))
        .contains(
            "CPU TIME (ms) BEGIN (total = 40) ",
            "   1 100.00% 100.00%       3 300001 a.B.slow\n",
            "   2  0.00% 100.00% 5000000 300002 a.B.tiny\nCPU TIME (ms) END\n");
    assertThat(render("cpu=old"))
        .contains("count callee caller time\n3 a.B.slow <unknown caller> 40\n");
  }

  @Test
  void namesCannotForgeRecordsOrFields() {
    add(
        "x\"\nCPU",
        StackMetric.USER,
        new WeightedStacks.Builder().add(CallStack.of("a.B.it works\n"), 10_000, 1));
    addCpuSnapshot(10, 0);
    assertThat(render()).contains("name=\"x' CPU\"", " 300001 a.B.it_works_\n");
  }

  @Test
  void summaryAndClosingLinesFitTheLast4Kb() {
    addStacksOfTwoThreads();
    for (int i = 0; i < 200; i++) {
      profile.addDiagnostic(
          "Note " + i + " on the tâche, long enough to take up a good part of a line.");
    }
    String closing = "A line from the agent.\n".repeat(60);
    String text = HprofTextWriter.render(profile.build(), closing);
    String tail = text.substring(text.indexOf("CPU SAMPLES END\n") + 16);
    assertThat(tail).endsWith(closing).contains("a.B$Inner.map");
    assertThat(tail.getBytes(StandardCharsets.UTF_8).length).isLessThanOrEqualTo(4096);
  }

  private void addStacksOfTwoThreads() {
    add(
        "main",
        StackMetric.USER,
        new WeightedStacks.Builder()
            .add(MAIN.push("a.B$Inner.map", 7), 1_200_000, 5)
            .add(MAIN.push("a.B$Inner.map", 8), 300_000, 90));
    add(
        "pool-#",
        StackMetric.SYSTEM,
        new WeightedStacks.Builder().add(MAIN.push("a.B.read", CallStack.NATIVE_LINE), 500_000, 0));
    add(
        "pool-#",
        StackMetric.IO_WAIT,
        new WeightedStacks.Builder().add(MAIN.push("a.B.poll"), 9e6, 900));
    addCpuSnapshot(1_500, 500);
  }

  private void add(String thread, StackMetric metric, WeightedStacks.Builder stacks) {
    SampleLabels labels = new SampleLabels("", "", "", ThreadKind.TASK, thread);
    profile.addWeightedStacks(stacks.build(START, START + 2_000, labels, metric));
  }

  private void addCpuSnapshot(long userMillis, long systemMillis) {
    Counters cpu = Counters.ofCpu(userMillis * 1_000_000, systemMillis * 1_000_000);
    profile.addSnapshot(new CounterSnapshot(START + 2_000, cpu, Counters.NONE, Map.of(), Map.of()));
  }

  private String render(String... options) {
    for (String option : options) {
      String[] parts = option.split("=", 2);
      profile.setProperty(PropertyKeys.OPTION_PREFIX + parts[0], parts[1]);
    }
    return HprofTextWriter.render(profile.build(), "");
  }
}
