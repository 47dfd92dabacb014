package io.taskprof.agent.counters;

import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.Counters;
import java.io.File;
import java.io.RandomAccessFile;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads counters from a process's directory in /proc. */
final class ProcfsCounterSource extends ProcessCounterSource {
  private final ProcReader reader;
  private final String directory;
  private final boolean hasSchedstat;

  /** Stays open, so that the process's CPU time is readable when no file descriptor is free. */
  private final @Nullable RandomAccessFile statFile;

  private Counters total;

  ProcfsCounterSource(ProcReader reader, String directory, ProcStat self) {
    super(self.id, false);
    this.reader = reader;
    this.directory = directory;
    this.total = self.counters;
    this.statFile = ProcReader.openFile(directory + "/stat");
    this.hasSchedstat = reader.readFile(directory + "/schedstat") && reader.getField(0) > 0;
  }

  @Override
  public long[] listThreadIds() {
    return listNumericEntries(directory + "/task");
  }

  @Override
  public boolean hasExited(long threadId) {
    return !ProcStat.exists(directory + "/task/" + threadId);
  }

  @Override
  public long readCpuNanos(long threadId) {
    if (hasSchedstat) {
      reader.readFile(directory + "/task/" + threadId + "/schedstat");
      return reader.getField(0);
    }
    ProcStat stat = ProcStat.read(reader, directory + "/task/" + threadId);
    return stat == null ? -1 : stat.counters.getCpuNanos();
  }

  @Override
  public long getCpuResolutionNanos() {
    return hasSchedstat ? 0 : 2 * ProcStat.TICK_NANOS;
  }

  @Override
  public @Nullable ThreadCounters readThread(long threadId) {
    return ThreadCounters.read(reader, directory + "/task/" + threadId);
  }

  @Override
  public Counters readProcessCounters() {
    ProcStat stat =
        statFile != null && reader.rereadFile(statFile)
            ? ProcStat.parse(reader)
            : ProcStat.read(reader, directory);
    Counters.Builder counters = stat == null ? Counters.builder() : stat.counters.toBuilder();
    ThreadCounters.readIo(reader, directory, counters);
    total = counters.build().orElse(total);
    return total;
  }

  static long[] listNumericEntries(String directory) {
    String[] names = new File(directory).list();
    long[] numbers = new long[names == null ? 0 : names.length];
    int count = 0;
    for (int i = 0; names != null && i < names.length; i++) {
      if (Character.isDigit(names[i].charAt(0))) {
        numbers[count++] = Long.parseLong(names[i]);
      }
    }
    return Arrays.copyOf(numbers, count);
  }
}
