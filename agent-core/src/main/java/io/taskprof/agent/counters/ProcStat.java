package io.taskprof.agent.counters;

import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import java.io.File;
import org.jspecify.annotations.Nullable;

/** A {@code stat} file of a process or a thread. See proc(5). */
public final class ProcStat {
  /** USER_HZ is 100 on every architecture that runs a JVM. */
  public static final long TICK_NANOS = 10_000_000;

  public final long id;

  /** At most 15 bytes, which may include spaces, brackets and line breaks. */
  public final String name;

  /** {@code R} for running or runnable, {@code S} for sleeping, {@code D} for uninterruptible. */
  public final char state;

  public final long parentPid;
  public final Counters counters;

  /** The counters of the children that the process has reaped. */
  public final Counters reapedCounters;

  /** The start time, relative to the host's boot. */
  public final long startNanos;

  /** The address of the main stack, which is randomised at each exec; 0 or -1 if unreadable. */
  final long stackAddress;

  private ProcStat(ProcReader file, int nameStart, int nameEnd) {
    id = file.getField(0);
    name = file.getText(nameStart + 1, nameEnd);
    state = file.getChar(nameEnd + 2);
    parentPid = file.parseField(nameEnd + 1, 1);
    int minorFaultsOffset = file.skipFields(nameEnd + 1, 7);
    counters = parseCounters(file, minorFaultsOffset, 0);
    reapedCounters = parseCounters(file, minorFaultsOffset, 1);
    startNanos = file.parseField(minorFaultsOffset, 12) * TICK_NANOS;
    stackAddress = file.parseField(minorFaultsOffset, 18);
  }

  /** Returns null unless {@code file} holds a complete {@code stat} line. */
  public static @Nullable ProcStat parse(ProcReader file) {
    int nameStart = file.indexOf('(', 0);
    int nameEnd = file.lastIndexOf(')');
    return nameStart < nameEnd && file.parseField(nameEnd + 1, 19) >= 0
        ? new ProcStat(file, nameStart, nameEnd)
        : null;
  }

  public static @Nullable ProcStat read(ProcReader reader, String directory) {
    return reader.readFile(directory + "/stat") ? parse(reader) : null;
  }

  /**
   * Returns whether {@code directory} has a {@code stat} file. This needs no file descriptor, so it
   * distinguishes a failed {@link #read} from an exited thread or process.
   */
  static boolean exists(String directory) {
    return new File(directory + "/stat").exists();
  }

  /** The field order is: minflt cminflt majflt cmajflt utime stime cutime cstime. */
  private static Counters parseCounters(ProcReader file, int offset, int childOffset) {
    return Counters.builder()
        .set(Counter.MINOR_FAULTS, file.parseField(offset, childOffset))
        .set(Counter.MAJOR_FAULTS, file.parseField(offset, 2 + childOffset))
        .set(Counter.USER_NANOS, file.parseField(offset, 4 + 2 * childOffset) * TICK_NANOS)
        .set(Counter.SYSTEM_NANOS, file.parseField(offset, 5 + 2 * childOffset) * TICK_NANOS)
        .build();
  }
}
