package io.taskprof.agent.counters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcFilesTest {
  private static final long TICK_NANOS = ProcStat.TICK_NANOS;

  @TempDir Path proc;
  private final ProcReader reader = new ProcReader();

  @Property(seed = "1", tries = 200)
  void parsesStatFieldsForAnyThreadName(
      @ForAll @Chars({'(', ')', ' ', '\n', '7', 'R', '\u00e9'}) @StringLength(max = 15) String name,
      @ForAll @IntRange(min = 0) int user)
      throws IOException {
    ProcStat stat = ProcStat.parse(createReader(formatStat(42, name, 1, user, 9).getBytes(UTF_8)));
    assertThat(stat.id).isEqualTo(42);
    assertThat(stat.name).isEqualTo(name);
    assertThat(stat.parentPid).isEqualTo(1);
    assertThat(stat.counters.getUserNanos()).isEqualTo(user * TICK_NANOS);
    assertThat(stat.counters.get(Counter.MAJOR_FAULTS)).isEqualTo(13);
    assertThat(stat.reapedCounters.getUserNanos()).isEqualTo(9 * TICK_NANOS);
  }

  @Property(seed = "2", tries = 200)
  void parsesRandomBytesAsAbsent(@ForAll byte[] randomBytes) throws IOException {
    ProcReader file = createReader(randomBytes);
    assertThat(ProcStat.parse(file)).isNull();
    assertThat(file.getValue("VmRSS")).isEqualTo(-1);
    assertThat(file.getField(3)).isGreaterThanOrEqualTo(-1);
  }

  @Test
  void readsAllCountersOnCurrentKernel() throws IOException {
    Files.writeString(proc.resolve("stat"), formatStat(5, "main", 1, 30, 0));
    Files.writeString(proc.resolve("schedstat"), "404000000 77 3\n");
    Files.writeString(
        proc.resolve("status"),
        "Groups:\t"
            + "1000 ".repeat(900)
            + "\nnonvoluntary_ctxt_switches:\t6\nvoluntary_ctxt_switches:\t5\n");
    Files.writeString(
        proc.resolve("io"),
        "rchar: 1\nwchar: 2\nsyscr: 3\nsyscw: 4\nread_bytes: 8\ncancelled_write_bytes: 99\nwrite_bytes: 9\n");
    assertThat(ThreadCounters.read(reader, proc.toString()).counters)
        .hasToString(
            "{userNanos=303000000, systemNanos=101000000, runQueueNanos=77, voluntarySwitches=5, involuntarySwitches=6, minorFaults=11, majorFaults=13, readCalls=3, writeCalls=4, readBytes=1, writtenBytes=2, diskReadBytes=8, diskWrittenBytes=9}");
  }

  @Test
  void omitsCountersMissingOnOldKernel() throws IOException {
    assertThat(ThreadCounters.read(reader, proc.toString())).isNull();
    Files.writeString(proc.resolve("stat"), formatStat(5, "java", 1, 30, 0));
    String expected =
        "{userNanos=300000000, systemNanos=100000000, minorFaults=11, majorFaults=13}";
    assertThat(ThreadCounters.read(reader, proc.toString()).counters).hasToString(expected);
    Files.writeString(proc.resolve("schedstat"), "0 0 0\n");
    assertThat(ThreadCounters.read(reader, proc.toString()).counters).hasToString(expected);
  }

  @Test
  void countsReapedAndUnreapedDescendantsOnce() throws IOException {
    writeProcess(10, 1, 999, 0);
    writeProcess(30, 10, 100, 0);
    writeProcess(20, 30, 200, 0);
    writeProcess(21, 30, 400, 0);
    writeProcess(40, 1, 999, 0);
    ChildProcessMonitor monitor = new ChildProcessMonitor(reader, proc + "/", 10);
    assertThat(updateCounters(monitor).getUserNanos()).isEqualTo(700 * TICK_NANOS);
    assertThat(monitor.getResidentBytes()).isEqualTo(3 * 2048);

    Files.delete(proc.resolve("20/stat"));
    writeProcess(30, 10, 100, 250);
    assertThat(updateCounters(monitor).getUserNanos()).isEqualTo(750 * TICK_NANOS);

    Files.delete(proc.resolve("21/stat"));
    assertThat(updateCounters(monitor).getUserNanos()).isEqualTo(750 * TICK_NANOS);

    Files.delete(proc.resolve("30/stat"));
    writeProcess(10, 1, 999, 360);
    assertThat(updateCounters(monitor).getUserNanos()).isEqualTo(760 * TICK_NANOS);
    assertThat(monitor.getResidentBytes()).isZero();
  }

  @Test
  void descendantCountsOnceAfterFailedRead() throws IOException {
    writeProcess(10, 1, 999, 0);
    writeProcess(30, 10, 100, 0);
    ChildProcessMonitor monitor = new ChildProcessMonitor(reader, proc + "/", 10);
    assertThat(updateCounters(monitor).getUserNanos()).isEqualTo(100 * TICK_NANOS);

    Files.writeString(proc.resolve("30/stat"), "");
    assertThat(updateCounters(monitor).getUserNanos()).isEqualTo(100 * TICK_NANOS);

    writeProcess(30, 10, 150, 0);
    updateCounters(monitor);
    assertThat(updateCounters(monitor).getUserNanos()).isEqualTo(150 * TICK_NANOS);
  }

  @Test
  void descendantIsDiscoveredAfterFailedReadOfItsParent() throws IOException {
    writeProcess(10, 1, 999, 0);
    writeProcess(30, 10, 100, 0);
    writeProcess(31, 30, 200, 0);
    Files.writeString(proc.resolve("30/stat"), "");
    ChildProcessMonitor monitor = new ChildProcessMonitor(reader, proc + "/", 10);
    assertThat(updateCounters(monitor).getUserNanos()).isZero();

    writeProcess(30, 10, 100, 0);
    assertThat(updateCounters(monitor).getUserNanos()).isEqualTo(300 * TICK_NANOS);
  }

  @Test
  void partialReadKeepsPreviousValues() throws IOException {
    Files.writeString(proc.resolve("stat"), formatStat(5, "main", 1, 30, 0));
    Files.writeString(proc.resolve("schedstat"), "404000000 77 3\n");
    Files.writeString(proc.resolve("io"), "rchar: 1\n");
    Counters previous = ThreadCounters.read(reader, proc.toString()).counters;

    Files.writeString(proc.resolve("schedstat"), "");
    Files.writeString(proc.resolve("io"), "");
    Counters partial = ThreadCounters.read(reader, proc.toString()).counters;

    assertThat(ThreadCounters.mergePartial(previous, partial)).isEqualTo(previous);
  }

  private static Counters updateCounters(ChildProcessMonitor monitor) {
    monitor.update(true);
    return monitor.getCounters();
  }

  private void writeProcess(int id, int parent, int user, int childUser) throws IOException {
    Path directory = Files.createDirectories(proc.resolve(Integer.toString(id)));
    Files.writeString(directory.resolve("stat"), formatStat(id, "python", parent, user, childUser));
    Files.writeString(directory.resolve("status"), "VmRSS:\t       2 kB\n");
  }

  /** With the 44 fields of Linux 2.6.32. */
  private static String formatStat(int id, String name, int parent, int user, int childUser) {
    return "%d (%s) S %d 1 1 0 -1 4202496 11 12 13 14 %d 10 %d 0 20 0 1 0 555%s\n"
        .formatted(id, name, parent, user, childUser, " 0".repeat(22));
  }

  private static ProcReader createReader(byte[] content) throws IOException {
    Path file = Files.write(Files.createTempFile("proc", null), content);
    ProcReader reader = new ProcReader();
    reader.readFile(file.toString());
    Files.delete(file);
    return reader;
  }
}
