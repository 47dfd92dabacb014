package io.taskprof.report.render.text;

import static io.taskprof.report.format.ColumnType.FORMATTED;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.UnitFormat.formatPercent;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.report.format.Schema;
import org.jspecify.annotations.Nullable;

/** The groups of columns that several text tables include. Unmeasured counters are empty cells. */
final class TextSchemas {
  static final Schema<Counters> USER_SYSTEM =
      Schema.of(Counters.class)
          .add("user", NANOS, counters -> getOrNull(counters, Counter.USER_NANOS))
          .add("system", NANOS, counters -> getOrNull(counters, Counter.SYSTEM_NANOS));

  static final Schema<Counters> USER_SYSTEM_PERCENT =
      USER_SYSTEM.add(
          "sys %", FORMATTED, cpu -> formatPercent(cpu.getSystemNanos(), cpu.getCpuNanos()));

  static final Schema<Counters> RUN_QUEUE =
      Schema.of(Counters.class)
          .add("run queue", NANOS, counters -> getOrNull(counters, Counter.RUN_QUEUE_NANOS));

  private TextSchemas() {}

  private static @Nullable Long getOrNull(Counters counters, Counter counter) {
    return counters.has(counter) ? counters.get(counter) : null;
  }
}
