package io.taskprof.agent.jfr.parser;

import io.taskprof.profile.SafeNames;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Overwrites a job's data in a chunk's own bytes. No size changes, so the chunk remains a standard
 * recording.
 */
public final class JfrRedactor {
  private JfrRedactor() {}

  /** Whether the application defined this type of event. JFR enables such events by default. */
  public static boolean isApplicationEvent(JfrRecord event) {
    return !event.getTypeName().startsWith("jdk.") && !event.getTypeName().startsWith("taskprof.");
  }

  /**
   * @param events all events of {@code chunk}
   */
  public static void redactChunk(JfrChunk chunk, List<JfrRecord> events) {
    for (JfrRecord event : events) {
      if (isApplicationEvent(event)) {
        event.clearPayload();
      } else if (isIoEvent(event)) {
        // A path or a host may be one of the task's arguments or settings.
        event.findAllStrings().forEach(string -> string.blankString(0));
      }
    }
    // The path of a call that ends during a dump may be pooled in this chunk, and used in the next.
    blankUnreferencedStrings(chunk, events);
    for (JfrRecord constant : chunk.namedConstants) {
      for (JfrType.Field field : constant.type.fields) {
        if (field.type.isString || field.type.name.equals("jdk.types.Symbol")) {
          redactName(constant, field.name);
        }
      }
    }
  }

  /** Whether the job chooses the names in constants of this type. */
  static boolean isNamedByJob(JfrType type) {
    return type.name.equals("java.lang.Thread")
        || type.name.equals("jdk.types.ThreadGroup")
        || type.name.equals("jdk.types.ClassLoader")
        || type.name.equals("jdk.types.Module");
  }

  private static boolean isIoEvent(JfrRecord event) {
    JfrEventKind kind = JfrEventKind.of(event);
    return kind == JfrEventKind.FILE_IO || kind == JfrEventKind.SOCKET_IO;
  }

  /** Overwrites with asterisks each pooled string that none of {@code events} refers to. */
  static void blankUnreferencedStrings(JfrChunk chunk, List<JfrRecord> events) {
    Set<Integer> unusedOffsets = new HashSet<>(chunk.pooledStringOffsets);
    for (JfrRecord event : events) {
      event.findAllStrings().forEach(string -> unusedOffsets.remove(string.position));
    }
    unusedOffsets.forEach(offset -> new JfrInput(chunk.bytes, offset).blankString(0));
  }

  private static void redactName(JfrRecord constant, String field) {
    String name = constant.getText(field);
    int safeLength = SafeNames.getSafeThreadNameLength(name);
    JfrInput string = safeLength < name.length() ? constant.findString(field) : null;
    if (string != null) {
      string.blankString(countLeadingAscii(name, safeLength));
    }
  }

  /** An ASCII character takes one byte in each of JFR's encodings. */
  private static int countLeadingAscii(String text, int maxCount) {
    int count = 0;
    while (count < maxCount && text.charAt(count) < 0x80) {
      count++;
    }
    return count;
  }
}
