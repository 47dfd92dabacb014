package io.taskprof.profile;

/** Converts thread names to the names that reports show. */
public final class ThreadNames {
  /** Linux truncates a thread's name to this many bytes. */
  private static final int MAX_OS_NAME_LENGTH = 15;

  /** The longer names of the JVM's and the agent's threads, without serial numbers. */
  private static final String[] JVM_THREAD_NAMES = {
    "C1 CompilerThread",
    "C2 CompilerThread",
    "JVMCI CompilerThread",
    "JVMCI-native CompilerThread",
    "VM Periodic Task Thread",
    "Reference Handler",
    "Signal Dispatcher",
    "Monitor Deflation Thread",
    "Notification Thread",
    "StringDedupThread",
    "Surrogate Locker Thread",
    "ArchiveWorkerThread",
    "JFR Recorder Thread",
    "JFR Periodic Tasks",
    "JFR Sampler Thread",
    "JFR CPU Sampler Thread",
    "JFR Shutdown Hook",
    "taskprof-recorder",
    "taskprof-sampler",
    "taskprof-jfr-start",
    "taskprof-call-sampler",
    "taskprof-collector",
    "taskprof-profile-sender",
    "taskprof-spark-writers"
  };

  private ThreadNames() {}

  /** Returns the full name if {@code osName} is the truncation of a known name. */
  public static String restoreJvmThreadName(String osName) {
    if (osName.equals("C# CompilerThre")) {
      // Profiles may have this pattern for the exited threads of both compilers.
      return "C1/C2 CompilerThread";
    }
    for (int i = 0; osName.length() == MAX_OS_NAME_LENGTH && i < JVM_THREAD_NAMES.length; i++) {
      if (JVM_THREAD_NAMES[i].startsWith(osName)) {
        return JVM_THREAD_NAMES[i];
      }
    }
    return osName;
  }

  /** Replaces each serial number with {@code #}, so that the threads of a pool have one name. */
  public static String replaceSerialNumbers(String name) {
    StringBuilder pattern = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      boolean afterHash = pattern.length() > 0 && pattern.charAt(pattern.length() - 1) == '#';
      if (c < '0' || c > '9' || isPartOfWord(name, i)) {
        pattern.append(c);
      } else if (!afterHash) {
        pattern.append('#');
      }
    }
    return pattern.toString();
  }

  /** Whether the digit at {@code index} is like those of "G1 Service" and "s3a-transfer". */
  private static boolean isPartOfWord(String name, int index) {
    if (index == 0 || index + 1 == name.length() || !Character.isLetter(name.charAt(index - 1))) {
      return false;
    }
    char next = name.charAt(index + 1);
    // A letter up to f may be a digit of a hexadecimal id.
    return index == 1
        ? !Character.isDigit(next)
        : Character.isLetter(next) && Character.digit(next, 16) < 0;
  }
}
