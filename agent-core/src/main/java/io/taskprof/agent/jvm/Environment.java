package io.taskprof.agent.jvm;

import io.taskprof.agent.support.ProcReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads environment variables. On JDK 21 and later, {@code System.getenv} also fixes {@code
 * jdk.lang.Process.launchMechanism}, which the task may have yet to set.
 */
public final class Environment {
  /** {@code NAME=VALUE} entries that are separated by NUL; null without /proc. */
  private static final @Nullable String ENTRIES = new ProcReader().readText("/proc/self/environ");

  private Environment() {}

  public static @Nullable String getVariable(String name) {
    if (ENTRIES == null) {
      return System.getenv(name);
    }
    String entries = '\0' + ENTRIES + '\0';
    String prefix = '\0' + name + '=';
    int index = entries.indexOf(prefix);
    return index < 0
        ? null
        : entries.substring(index + prefix.length(), entries.indexOf('\0', index + 1));
  }
}
