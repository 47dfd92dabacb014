package io.taskprof.agent.output;

import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.format.ProfileFormat;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Decides whether {@code force=y} may replace a {@code .jsonl} file. A file lock would need a
 * channel; see {@link PrivateFiles}.
 */
final class StaleProfiles {
  /** A running JVM appends at least every 1.5 s, unless it is paused. */
  static final long IDLE_TIMEOUT_MILLIS = 60_000;

  private static final int HEAD_BYTES = 1 << 10;
  private static final int TAIL_BYTES = 1 << 20;

  /** The JVM id in the header is {@code HOST-PID-SUFFIX}. */
  private static final Pattern JVM_ID = Pattern.compile("\"jvm\":\"([^\"]*)-(\\d+)-\\w+\"");

  private StaleProfiles() {}

  /**
   * Whether {@code file} is a profile whose JVM has ended. /proc shows a writer on this host. One
   * under another host name counts as running until it has recorded {@link PropertyKeys#END}, or
   * has not written for {@link #IDLE_TIMEOUT_MILLIS}.
   */
  static boolean isStale(Path file) throws IOException {
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      String head = readText(in, 0, HEAD_BYTES);
      // With file=input.txt, input.jsonl may be the user's own data.
      if (!head.isEmpty() && !head.startsWith(ProfileFormat.MAGIC)) {
        return false;
      }
      Matcher jvmId = JVM_ID.matcher(head);
      if (jvmId.find()) {
        if (isOpenIn(jvmId.group(2), file)) {
          return false;
        } else if (jvmId.group(1).equals(new ProcReader().readText("/proc/sys/kernel/hostname"))) {
          return true;
        }
      }
      return System.currentTimeMillis() - file.toFile().lastModified() > IDLE_TIMEOUT_MILLIS
          || readText(in, Math.max(0, in.length() - TAIL_BYTES), TAIL_BYTES)
              .contains("\"" + PropertyKeys.END + "\":\"");
    }
  }

  private static boolean isOpenIn(String pid, Path file) throws IOException {
    File descriptors = new File("/proc/" + pid + "/fd");
    // In a new container, this JVM often has the pid of the previous one.
    return !descriptors.getCanonicalFile().equals(new File("/proc/self/fd").getCanonicalFile())
        && descriptors.exists()
        && (!descriptors.canRead() || PrivateFiles.findDescriptor(descriptors, file) != null);
  }

  private static String readText(RandomAccessFile in, long offset, int maxBytes)
      throws IOException {
    byte[] bytes = new byte[(int) Math.min(maxBytes, in.length() - offset)];
    in.seek(offset);
    in.readFully(bytes);
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }
}
