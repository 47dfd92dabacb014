package io.taskprof.report.render.text;

import static io.taskprof.profile.StackMetric.SYSTEM;
import static io.taskprof.profile.StackMetric.USER;
import static io.taskprof.report.format.UnitFormat.formatPercent;
import static io.taskprof.report.model.StackSummaries.rankMethods;
import static io.taskprof.report.model.SummaryMessages.formatAmount;

import io.taskprof.report.format.TextTable;
import io.taskprof.report.job.CpuByMethod;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.model.StackSummaries;
import io.taskprof.report.stacks.StackKind;
import java.util.List;

/** The tables of CPU time by method, for the text report and the {@link TaskLogSummary}. */
final class MethodTables {
  static final String JOB_METHODS_TITLE =
      "The job's methods, including the JDK and engine code that they call";
  static final String SELF_CPU_TITLE = "Methods by self CPU time";

  private MethodTables() {}

  static TextTable createJobMethodTable(StackSummaries stacks, int maxMethods) {
    long totalMicros = stacks.getStacks(StackKind.CPU).getTotal();
    TextTable table = createTable();
    addRows(table, rankMethods(stacks.getJobMethods(), totalMicros, maxMethods), totalMicros);
    return table;
  }

  /**
   * Lists up to {@code maxMethods} methods of attempts, and below them the CPU time outside
   * attempts. That part has a fifth as many methods, or more if attempts have fewer.
   */
  static TextTable createSelfCpuTable(StackSummaries stacks, int maxMethods) {
    CpuByMethod cpu = stacks.getCpuByMethod();
    long totalMicros = cpu.getTotalMicros();
    TextTable table = createTable();
    int methodCount =
        addRows(table, rankMethods(cpu.inAttempts, totalMicros, maxMethods), totalMicros);
    int maxOutside = Math.max(maxMethods / 5, maxMethods - methodCount);
    List<StackQueryResult.Row> outside = rankMethods(cpu.outsideAttempts, totalMicros, maxOutside);
    if (!table.isEmpty() && !outside.isEmpty()) {
      table.addRow("", "", "", "-- outside attempts --");
    }
    addRows(table, outside, totalMicros);
    return table;
  }

  private static TextTable createTable() {
    return new TextTable("%", "user", "system", "<method");
  }

  /** Returns the number of {@code rows} that are methods, not labels. */
  private static int addRows(TextTable table, List<StackQueryResult.Row> rows, long totalMicros) {
    int methodCount = 0;
    for (StackQueryResult.Row row : rows) {
      methodCount += row.isLabel() ? 0 : 1;
      table.addRow(
          formatPercent(row.getAmount(), totalMicros),
          formatAmount(USER, row.getAmount(USER)),
          formatAmount(SYSTEM, row.getAmount(SYSTEM)),
          String.join(" ", row.stack.getFrames()));
    }
    return methodCount;
  }
}
