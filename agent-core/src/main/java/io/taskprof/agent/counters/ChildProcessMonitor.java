package io.taskprof.agent.counters;

import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.Counters;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tracks the CPU time and resident memory of this process's descendants. */
public final class ChildProcessMonitor {
  private final ProcReader reader;
  private final String procDirectory;
  private final long pid;
  private Set<Long> unrelatedPids = new HashSet<>();
  private final Set<Long> descendantPids = new LinkedHashSet<>();
  private Counters lastTotal = Counters.NONE;
  private Counters unreapedTotal = Counters.NONE;
  private long residentBytes;
  private long peakResidentBytes;
  private long peakVirtualBytes;

  /**
   * @param procDirectory {@code /proc/}, with the trailing slash
   */
  public ChildProcessMonitor(ProcReader reader, String procDirectory, long pid) {
    this.procDirectory = procDirectory;
    this.reader = reader;
    this.pid = pid;
  }

  /**
   * @param mayHaveNewChildren whether a process may have been started; only then is /proc listed
   */
  public void update(boolean mayHaveNewChildren) {
    if (mayHaveNewChildren || !descendantPids.isEmpty()) {
      discoverDescendants();
    }
    Counters total = readDescendants();
    while (total == null) {
      total = readDescendants();
    }
    // A parent that ignores SIGCHLD, as PySpark's daemon does, inherits nothing from its children.
    unreapedTotal = unreapedTotal.plus(lastTotal.minus(total));
    lastTotal = total;
  }

  /**
   * Returns the total of all descendants, or null if one has exited: its parent may have been read
   * just before it inherited the child's counters. Parents are read first, so nothing is counted
   * twice. Returns {@code lastTotal} if the read of a live process fails.
   */
  private @Nullable Counters readDescendants() {
    ProcStat self = ProcStat.read(reader, procDirectory + pid);
    if (self == null) {
      return lastTotal;
    }
    Counters total = self.reapedCounters;
    boolean isComplete = true;
    long totalResidentBytes = 0;
    long totalVirtualBytes = 0;
    for (Iterator<Long> pids = descendantPids.iterator(); pids.hasNext(); ) {
      String directory = procDirectory + pids.next();
      ProcStat stat = ProcStat.read(reader, directory);
      if (stat == null && ProcStat.exists(directory)) {
        return lastTotal;
      } else if (stat == null) {
        pids.remove();
        isComplete = false;
      } else {
        total = total.plus(stat.counters).plus(stat.reapedCounters);
        // Between vfork and exec, a child reports this JVM's memory as its own.
        boolean sharesMemory = stat.stackAddress > 0 && stat.stackAddress == self.stackAddress;
        if (!sharesMemory && reader.readFile(directory + "/status")) {
          totalResidentBytes += Math.max(0, reader.getValue("VmRSS")) * 1024;
          totalVirtualBytes += Math.max(0, reader.getValue("VmSize")) * 1024;
          peakResidentBytes = Math.max(peakResidentBytes, reader.getValue("VmHWM") * 1024);
        }
      }
    }
    residentBytes = totalResidentBytes;
    peakResidentBytes = Math.max(peakResidentBytes, residentBytes);
    peakVirtualBytes = Math.max(peakVirtualBytes, totalVirtualBytes);
    return isComplete ? total : null;
  }

  /** Returns the cumulative counters of live and exited descendants. */
  public Counters getCounters() {
    return lastTotal.plus(unreapedTotal);
  }

  public long getResidentBytes() {
    return residentBytes;
  }

  /** Returns the highest sum of the address spaces in any update. */
  public long getPeakVirtualBytes() {
    return peakVirtualBytes;
  }

  /** Returns the highest sum in any update, or the high-water mark of one descendant if higher. */
  public long getPeakResidentBytes() {
    return peakResidentBytes;
  }

  /**
   * Reads each process's parent only once, since an unrelated process never becomes a descendant.
   */
  private void discoverDescendants() {
    Set<Long> liveUnrelatedPids = new HashSet<>();
    boolean readFailed = false;
    Map<Long, Long> parentsByNewPid = new HashMap<>();
    for (long otherPid : ProcfsCounterSource.listNumericEntries(procDirectory)) {
      if (!descendantPids.contains(otherPid)) {
        ProcStat stat =
            unrelatedPids.contains(otherPid)
                ? null
                : ProcStat.read(reader, procDirectory + otherPid);
        liveUnrelatedPids.add(otherPid);
        if (stat != null) {
          parentsByNewPid.put(otherPid, stat.parentPid);
        } else if (!readFailed && !unrelatedPids.contains(otherPid)) {
          readFailed = ProcStat.exists(procDirectory + otherPid);
        }
      }
    }
    for (boolean hasAdded = true; hasAdded; ) {
      hasAdded = false;
      for (Map.Entry<Long, Long> child : parentsByNewPid.entrySet()) {
        if (child.getValue() == pid || descendantPids.contains(child.getValue())) {
          hasAdded |= descendantPids.add(child.getKey());
        }
      }
    }
    if (readFailed) {
      // The unread process may be the parent of any new one.
      liveUnrelatedPids.retainAll(unrelatedPids);
    }
    unrelatedPids = liveUnrelatedPids;
  }
}
