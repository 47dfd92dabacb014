package io.taskprof.cli;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.taskprof.agent.counters.host.HostReader;
import io.taskprof.agent.jvm.MonotonicClock;
import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.format.TerminalText;
import io.taskprof.report.format.TextTable;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.host.HostSettingCheck;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import jdk.jfr.FlightRecorder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code taskprof doctor}. */
@Command(
    name = "doctor",
    description =
        "Checks this host and JVM: what can be measured, and which settings reduce performance.",
    footer = {
      "  java -jar taskprof.jar doctor",
      "  ssh node-3 java -jar taskprof.jar doctor | diff - healthy-node.txt"
    })
final class DoctorCommand implements Callable<Integer> {
  private static final long MEASUREMENT_MILLIS = 1_000;

  @Option(
      names = "--root",
      paramLabel = "DIRECTORY",
      description = "Read the host's /proc and /sys under this directory.")
  private String root = "";

  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!root.isEmpty() && !new File(root, "proc").isDirectory()) {
      throw new IOException("--root " + root + ": it has no subdirectory proc");
    }
    output.checkTarget(
        root.isEmpty() ? Collections.emptyList() : Arrays.asList(root + "/proc", root + "/sys"));
    HostReader hostReader = new HostReader(root);
    Map<String, String> properties = hostReader.readProperties();
    HostSnapshot first =
        new HostSnapshot(MonotonicClock.getEpochMillis(), hostReader.readCounters());
    Thread.sleep(MEASUREMENT_MILLIS);
    HostSnapshot last =
        new HostSnapshot(MonotonicClock.getEpochMillis(), hostReader.readCounters());

    StringBuilder text = new StringBuilder("SETTINGS THAT REDUCE PERFORMANCE\n");
    List<Finding> findings = HostSettingCheck.evaluate(properties, Arrays.asList(first, last));
    for (Finding finding : findings) {
      TerminalText.appendWrapped(
          text, "  " + finding.severity.key + " " + finding.id + ": ", finding.summary);
      TerminalText.appendWrapped(text, "    ", finding.remedy);
    }
    if (findings.isEmpty()) {
      text.append(
          properties.isEmpty()
              ? "  Not measured: there is no /proc or /sys.\n"
              : "  None found.\n");
    }
    createCapabilityTable(properties, last.values)
        .appendTo(text.append("\nWHAT CAN BE MEASURED\n"));
    createSettingsTable(properties, last.values).appendTo(text.append("\nTHIS HOST AND JVM\n"));
    output.write(out -> out.append(text));
    return 0;
  }

  private static TextTable createCapabilityTable(
      Map<String, String> properties, Map<String, Long> counters) {
    TextTable table = new TextTable("<measure", "<works", "<note");
    boolean jfr = hasJfr();
    addCapabilityRow(table, "stacks by JFR", jfr, "needs OpenJDK 8u272 or later");
    if (jfr && System.getProperty("java.specification.version", "").equals("1.8")) {
      HotSpotDiagnosticMXBean vm =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      addCapabilityRow(
          table,
          "full sample rate on a busy host",
          vm.getVMOption("UseMembar").getValue().equals("true"),
          "on JDK 8, give the task JVMs -XX:+UseMembar");
    }
    ProcReader proc = new ProcReader();
    String self = "/proc/self/";
    addCapabilityRow(
        table, "user and system time, faults", proc.readFile(self + "stat"), "needs Linux's /proc");
    addCapabilityRow(
        table,
        "run-queue wait",
        proc.readFile(self + "schedstat") && proc.getField(0) > 0,
        "needs a kernel with CONFIG_SCHED_INFO or CONFIG_SCHEDSTATS");
    addCapabilityRow(
        table,
        "I/O calls and bytes",
        proc.readFile(self + "io"),
        "needs CONFIG_TASK_IO_ACCOUNTING, and a java without file capabilities");
    addCapabilityRow(
        table,
        "system calls of blocked threads",
        proc.readFile(self + "syscall"),
        "/proc/self/syscall is missing or forbidden");
    addCapabilityRow(
        table, "wait channels", proc.readFile(self + "wchan"), "needs CONFIG_KALLSYMS");
    addCapabilityRow(
        table,
        "the host's CPU",
        counters.containsKey(HostCounterKeys.USER_MILLIS),
        "needs /proc/stat");
    addCapabilityRow(
        table,
        "reclaim, compaction and swap",
        counters.containsKey(HostCounterKeys.ALLOCATION_STALLS),
        "needs /proc/vmstat");
    addCapabilityRow(
        table,
        "time stalled for memory and I/O",
        counters.containsKey(HostCounterKeys.MEMORY_STALL_MICROS),
        "needs Linux 4.20 with psi=1; without it, stalls are counted, not timed");
    addCapabilityRow(
        table,
        "CPU quota and throttling",
        properties.containsKey(PropertyKeys.HOST_PREFIX + HostSettingKeys.CGROUP_VERSION),
        "no cgroup with a CPU controller is mounted");
    return table;
  }

  private static void addCapabilityRow(
      TextTable table, String measurement, boolean isAvailable, String requirement) {
    table.addRow(measurement, isAvailable ? "yes" : "no", isAvailable ? "" : requirement);
  }

  private static boolean hasJfr() {
    try {
      return FlightRecorder.isAvailable();
    } catch (NoClassDefFoundError e) {
      return false;
    }
  }

  private static TextTable createSettingsTable(
      Map<String, String> properties, Map<String, Long> counters) {
    TextTable table = new TextTable("<setting", "<value");
    table.addRow(
        "java", System.getProperty("java.vm.name") + " " + System.getProperty("java.version"));
    table.addRow(
        "cores for this JVM", Integer.toString(Runtime.getRuntime().availableProcessors()));
    properties.forEach(
        (name, value) -> table.addRow(name.substring(PropertyKeys.HOST_PREFIX.length()), value));
    for (String key :
        Arrays.asList(HostCounterKeys.CLOCK_CALL_NANOS, HostCounterKeys.SYSTEM_CALL_NANOS)) {
      if (counters.containsKey(key)) {
        table.addRow(key, String.valueOf(counters.get(key)));
      }
    }
    return table;
  }
}
