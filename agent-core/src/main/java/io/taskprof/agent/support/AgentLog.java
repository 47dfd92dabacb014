package io.taskprof.agent.support;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Receives all warnings and errors inside the profiled JVM. Each distinct text yields one line on
 * stderr and one note in the profile. Thread-safe, and never throws.
 *
 * <p>Each call site may report {@link #MAX_NOTES_PER_CALL_SITE} texts. The code has a fixed number
 * of call sites, so memory is bounded and no kind of warning displaces another.
 */
public final class AgentLog {
  static final int MAX_NOTES_PER_CALL_SITE = 40;
  private static final int MAX_NOTE_LENGTH = 1_000;

  private static final Set<String> LOGGED_NOTES = new HashSet<>();
  private static final Map<String, Integer> NOTE_COUNTS_BY_CALL_SITE = new HashMap<>();
  private static final List<String> PENDING_NOTES = new ArrayList<>();
  private static final AtomicInteger ERROR_COUNT = new AtomicInteger();

  private AgentLog() {}

  /** Reports an anticipated failure. {@code text} says what is missing and why. */
  public static void warn(String text) {
    String note = truncate(text);
    if (addNote(note)) {
      System.err.println("taskprof: " + note);
    }
  }

  /** Like {@link #warn}, without the line on stderr. Returns whether {@code text} was recorded. */
  public static synchronized boolean addNote(String text) {
    String note = truncate(text);
    if (LOGGED_NOTES.contains(note)) {
      return false;
    }
    String callSite = getCallSite();
    int noteCount = NOTE_COUNTS_BY_CALL_SITE.getOrDefault(callSite, 0);
    if (noteCount >= MAX_NOTES_PER_CALL_SITE) {
      return false;
    }
    NOTE_COUNTS_BY_CALL_SITE.put(callSite, noteCount + 1);
    LOGGED_NOTES.add(note);
    PENDING_NOTES.add(note);
    if (noteCount + 1 == MAX_NOTES_PER_CALL_SITE) {
      PENDING_NOTES.add("further notes of the same kind as this one are omitted: " + note);
    }
    return true;
  }

  /**
   * Counts and reports an error that must not reach the task.
   *
   * @param operation completes "error while ..."
   */
  public static void logError(String operation, Throwable error) {
    ERROR_COUNT.incrementAndGet();
    try {
      warn(
          error instanceof OutOfMemoryError
              ? "the JVM ran out of memory or threads, so the profile may have gaps"
              : error instanceof SecurityException
                  ? "a security manager forbids recording; grant taskprof.jar java.security.AllPermission"
                  : "error while "
                      + operation
                      + " ("
                      + describeError(error)
                      + "); the task continues");
    } catch (Throwable heapOrStackExhausted) {
      ERROR_COUNT.incrementAndGet();
    }
  }

  /**
   * Returns the class and location of {@code error}, never its message. Even the JVM's messages
   * hold the job's text: a {@code NoClassDefFoundError} quotes an initializer's exception.
   */
  private static String describeError(Throwable error) {
    String type = error.getClass().getName();
    for (StackTraceElement frame : error.getStackTrace()) {
      if (frame.getClassName().startsWith("io.taskprof.")) {
        return type + " at " + frame.getFileName() + ":" + frame.getLineNumber();
      }
    }
    return type;
  }

  private static String truncate(String text) {
    return text.length() <= MAX_NOTE_LENGTH ? text : text.substring(0, MAX_NOTE_LENGTH);
  }

  /** Returns the two innermost frames outside this class, as the first may be a shared helper. */
  private static String getCallSite() {
    StringBuilder callSite = new StringBuilder();
    int frameCount = 0;
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frameCount < 2 && !frame.getClassName().equals(AgentLog.class.getName())) {
        callSite.append(frame.getClassName()).append(':').append(frame.getLineNumber()).append(' ');
        frameCount++;
      }
    }
    return callSite.toString();
  }

  public static int getErrorCount() {
    return ERROR_COUNT.get();
  }

  public static synchronized List<String> drainNotes() {
    List<String> notes = new ArrayList<>(PENDING_NOTES);
    PENDING_NOTES.clear();
    return notes;
  }
}
