package io.taskprof.it.hprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Project;
import io.taskprof.jobs.hprof.CallCountWorkload;
import io.taskprof.profile.MethodTiming;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MethodTimesIT {
  private static final String CALL_WORKLOAD = ProfiledRun.JOB_PACKAGE + "CallCountWorkload";
  private static final String SMALL_METHOD_WORKLOAD =
      ProfiledRun.JOB_PACKAGE + "SmallMethodWorkload";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {8, 17, 25})
  void callCountsAreExactAndTimesMatchMeasurements(int jdk) throws IOException {
    ProfiledRun run =
        ProfiledRun.execute(jdk, directory, "cpu=times,level=counters", CALL_WORKLOAD);
    Map<String, MethodTiming> methods = run.getMethodTimings();

    assertThat(run.result().stderr()).isEmpty();
    assertThat(run.result().stdout()).endsWith("result " + computeExpectedResult() + "\n");
    long callsInThreads =
        (long) CallCountWorkload.THREAD_COUNT * CallCountWorkload.CALLS_PER_THREAD;
    Map.ofEntries(
            Map.entry("CallCountWorkload.main", 1L),
            Map.entry("CallCountWorkload.computeFibonacci", 635_621L),
            Map.entry("CallCountWorkload.validate", 3_000L),
            Map.entry("CallCountWorkload$ValidatedValue.<init>", 3_000L),
            Map.entry("CallCountWorkload.countAllDigits", (long) CallCountWorkload.THREAD_COUNT),
            Map.entry("CallCountWorkload.countDigits", callsInThreads),
            Map.entry("CallCountWorkload.divideByTen", callsInThreads + 1),
            Map.entry("CallCountWorkload.writeRecord", (long) CallCountWorkload.WRITE_COUNT),
            Map.entry("CallCountWorkload$IsolatedTask.formatLabel", 5_000L),
            Map.entry("CallCountWorkload$CustomIdThread.run", 1L))
        .forEach((name, calls) -> assertThat(methods.get(name).calls).as(name).isEqualTo(calls));
    assertThat(methods.keySet()).allMatch(name -> name.startsWith("CallCountWorkload"));
    assertThat(ProfiledRun.readTable(run.getProfileOut(), "CPU TIME (ms)"))
        .anyMatch(row ->
            row.get(3).equals("635621") && row.get(5).equals(CALL_WORKLOAD + ".computeFibonacci"));

    MethodTiming main = methods.get("CallCountWorkload.main");
    MethodTiming sleep = methods.get("CallCountWorkload.sleepOnce");
    assertThat(main.totalNanos)
        .as("still running at exit")
        .isGreaterThan(run.getMeasuredNanos("main"));
    assertThat(methods.get("CallCountWorkload.computeFibonacci").totalNanos)
        .isBetween(1L, run.getMeasuredNanos("fibonacci"));
    assertThat(sleep.selfNanos).isCloseTo(run.getMeasuredNanos("sleep"), withinPercentage(25));
    assertThat(methods.get("CallCountWorkload.sleepRepeatedly").selfNanos)
        .isCloseTo(
            methods.get("CallCountWorkload.sleepRepeatedly").totalNanos - sleep.totalNanos,
            withinPercentage(100));
    assertThat(sleep.durations.toHistogram().getTotalCount())
        .isEqualTo(CallCountWorkload.SLEEP_COUNT);
    assertThat(sleep.durations.toHistogram().getValueAtPercentile(50))
        .isBetween(9_800_000L, 90_000_000L);
    assertThat(sleep.durations.toHistogram().getMaxValue()).isGreaterThan(98_000_000L);
    assertThat(methods.get("CallCountWorkload.writeRecord").selfNanos)
        .as("two slow calls among millions")
        .isBetween(run.getMeasuredNanos("write") * 3 / 4, run.getMeasuredNanos("main"));
  }

  private static String computeExpectedResult() {
    int failures = 0;
    for (int i = 0; i < 3_000; i++) {
      failures += i % 3 == 0 ? 1 : -i;
    }
    return Integer.toString(196_418 + failures + 1);
  }

  @Test
  void includeSelectsMethodsAndReportSumsThem() throws IOException {
    String options =
        "cpu=times,level=counters,include="
            + SMALL_METHOD_WORKLOAD
            + ".emit+"
            + SMALL_METHOD_WORKLOAD
            + ".new";
    ProfiledRun first =
        ProfiledRun.execute(directory.resolve("a"), options, SMALL_METHOD_WORKLOAD, "count", 1);
    ProfiledRun.execute(directory.resolve("b"), options, SMALL_METHOD_WORKLOAD, "count", 2);

    assertThat(first.getMethodTimings())
        .containsOnlyKeys("SmallMethodWorkload.emit", "SmallMethodWorkload.<init>");
    assertThat(ProfiledRun.readReport(directory).get("methodTimings"))
        .map(timing -> timing.get("name").asText() + " " + timing.get("calls"))
        .containsExactlyInAnyOrder(
            SMALL_METHOD_WORKLOAD + ".emit 300000", SMALL_METHOD_WORKLOAD + ".<init> 2");
  }

  @Test
  void anIncludeThatMatchesNothingIsReported() throws IOException {
    ProfiledRun run =
        ProfiledRun.execute(
            directory,
            "cpu=times,level=counters,include=java.util+SmallMethodWorkload",
            SMALL_METHOD_WORKLOAD,
            "sort",
            1);
    assertThat(run.result().stderr())
        .startsWith("taskprof: cpu=times recorded no call")
        .hasLineCount(1);
  }

  @Test
  void callCountsMatchHprof() throws IOException {
    TestAssumptions.requireJdk(8)
        .java("-agentlib:hprof=cpu=times,depth=1,lineno=n,cutoff=0,file=hprof.txt")
        .with("-cp", Project.JOBS_JAR, ProfiledRun.JOB_PACKAGE + "MonitorContentionWorkload")
        .in(directory)
        .run()
        .requireSuccess();
    ProfiledRun run =
        ProfiledRun.execute(
            8,
            directory,
            "cpu=times,level=counters",
            ProfiledRun.JOB_PACKAGE + "MonitorContentionWorkload");

    List<String> expected = readWorkloadCallCounts(directory.resolve("hprof.txt"));
    assertThat(expected)
        .contains("100 " + ProfiledRun.JOB_PACKAGE + "MonitorContentionWorkload.enterMonitor");
    assertThat(run.profile().methodTimings)
        .map(timing -> timing.calls + " " + timing.method)
        .containsAll(expected);
  }

  private static List<String> readWorkloadCallCounts(Path text) throws IOException {
    return ProfiledRun.readTable(text, "CPU TIME (ms)").stream()
        .filter(row -> row.get(5).matches(".*\\.MonitorContentionWorkload\\.(enter|hold)Monitor"))
        .map(row -> row.get(3) + " " + row.get(5))
        .toList();
  }

  @Test
  void java25ClassFilesAreInstrumented() throws IOException {
    Files.writeString(
        directory.resolve("Modern.java"),
        """
        public class Modern {
          sealed interface Shape {
            default double area() {
              return switch (this) { case Square(long side) -> side * side; case Dot _ -> 0; };
            }
          }
          record Square(long side) implements Shape {}
          record Dot() implements Shape {}
          static class Worker extends Thread {
            final double scale;
            Worker(long number) {
              double half = number < 0 ? 0 : number / 2.0;
              scale = half;
              super(new StringBuilder("worker").toString());
              for (int i = 0; i < half; i++) setDaemon(true);
            }
          }
          public static void main(String[] args) throws Exception {
            try (var pool = java.util.concurrent.Executors.newVirtualThreadPerTaskExecutor()) {
              for (int i = 0; i < 5000; i++) pool.submit(() -> new Square(3).area());
            }
            System.out.println(new Worker(4).scale);
          }
        }
        """);
    Command.of(TestAssumptions.requireJdk(25).home().resolve("bin/javac"), "Modern.java")
        .in(directory)
        .run()
        .requireSuccess();
    ProfiledRun run =
        ProfiledRun.execute(25, directory, "cpu=times,level=counters", "-cp", ".", "Modern");

    assertThat(run.result().stdout()).isEqualTo("2.0\n");
    assertThat(run.profile().methodTimings)
        .map(timing -> timing.calls + " " + timing.method)
        .contains("5000 Modern$Shape.area", "5000 Modern$Square.side", "1 Modern$Worker.<init>");
  }
}
