package io.taskprof.agent.counters.host;

import io.taskprof.profile.HostCounterKeys;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts the system calls and wait channels in which task threads are blocked. Sampling neither
 * stops nor traces a thread, and a call's arguments are never stored.
 */
final class SyscallSampler {
  private static final int THREADS_PER_SAMPLE = 2;
  private static final int MAX_KEYS = 16;
  private static final String UNKNOWN = "?";

  private static final String X86_64_SYSCALLS =
      " 0=read 1=write 2=open 3=close 4=stat 5=fstat 6=lstat 7=poll 9=mmap 10=mprotect 11=munmap"
          + " 16=ioctl 17=pread 18=pwrite 19=readv 20=writev 23=select 26=msync 28=madvise"
          + " 35=nanosleep 40=sendfile 42=connect 43=accept 44=sendto 45=recvfrom 46=sendmsg"
          + " 47=recvmsg 56=clone 58=vfork 61=wait4 72=fcntl 73=flock 74=fsync 75=fdatasync"
          + " 82=rename 87=unlink 202=futex 217=getdents 219=restart_syscall 230=clock_nanosleep"
          + " 232=epoll_wait 247=waitid 257=openat 262=fstatat 263=unlinkat 264=renameat"
          + " 270=pselect 271=ppoll 281=epoll_pwait 288=accept4 318=getrandom 332=statx ";

  private static final String AARCH64_SYSCALLS =
      " 22=epoll_pwait 25=fcntl 29=ioctl 32=flock 35=unlinkat 38=renameat 56=openat 57=close"
          + " 61=getdents 63=read 64=write 65=readv 66=writev 67=pread 68=pwrite 71=sendfile"
          + " 72=pselect 73=ppoll 79=fstatat 80=fstat 82=fsync 83=fdatasync 95=waitid 98=futex"
          + " 101=nanosleep 115=clock_nanosleep 128=restart_syscall 202=accept 203=connect"
          + " 206=sendto 207=recvfrom 211=sendmsg 212=recvmsg 215=munmap 220=clone 222=mmap"
          + " 226=mprotect 227=msync 233=madvise 242=accept4 260=wait4 278=getrandom 291=statx ";

  private final HostFiles files;
  private final String syscallTable;
  private final Map<String, Long> countsByKey = new LinkedHashMap<>();
  private int threadIndex;

  /**
   * @param architecture the value of {@code os.arch}
   */
  SyscallSampler(HostFiles files, String architecture) {
    this.files = files;
    syscallTable =
        architecture.equals("amd64")
            ? X86_64_SYSCALLS
            : architecture.equals("aarch64") ? AARCH64_SYSCALLS : "";
  }

  /** Samples the next {@link #THREADS_PER_SAMPLE} of {@code threadIds}, round robin. */
  void sampleThreads(List<Long> threadIds) {
    for (int i = 0; i < Math.min(THREADS_PER_SAMPLE, threadIds.size()); i++) {
      threadIndex = (threadIndex + 1) % threadIds.size();
      String directory = "/proc/self/task/" + threadIds.get(threadIndex);
      String call = files.readText(directory + "/syscall");
      String channel = call.equals("running") ? "0" : files.readText(directory + "/wchan");
      boolean hasChannel = !channel.isEmpty() && !channel.equals("0");
      if (!call.isEmpty() || !channel.isEmpty()) {
        countsByKey.merge(HostCounterKeys.THREAD_SAMPLES, 1L, Long::sum);
      }
      if (hasChannel || !(call.isEmpty() || call.equals("running"))) {
        String key =
            HostCounterKeys.BLOCKED_PREFIX
                + getSyscallName(call)
                + " "
                + (hasChannel ? channel : UNKNOWN);
        boolean hasCapacity = countsByKey.size() <= MAX_KEYS || countsByKey.containsKey(key);
        countsByKey.merge(
            hasCapacity ? key : HostCounterKeys.BLOCKED_PREFIX + UNKNOWN + " " + UNKNOWN,
            1L,
            Long::sum);
      }
    }
  }

  Map<String, Long> getCounts() {
    return countsByKey;
  }

  /** A thread that is blocked outside any call, as in a page fault, shows -1. */
  private String getSyscallName(String call) {
    long number = HostFiles.parseLongAt(call, 0);
    if (number < 0) {
      return call.isEmpty() ? UNKNOWN : "none";
    }
    int index = syscallTable.indexOf(" " + number + "=");
    return index < 0
        ? "syscall" + number
        : syscallTable.substring(
            syscallTable.indexOf('=', index) + 1, syscallTable.indexOf(' ', index + 1));
  }
}
