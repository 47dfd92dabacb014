package io.taskprof.cli.input;

import io.taskprof.hadoop.logs.HadoopInput;
import java.io.IOException;
import java.io.ObjectStreamConstants;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * YARN's aggregated log files outside a Hadoop file system. Only Hadoop's client parses them.
 *
 * <p>An IFile has no constant magic. It starts with the SHA-256 of its application id, and ends
 * with a serialized index, the index's length as an int, and the same hash.
 */
final class AggregatedLogs {
  private static final int HASH_BYTES = 32;
  private static final Pattern APPLICATION_ID = Pattern.compile("application_\\d++_\\d++");

  private AggregatedLogs() {}

  static boolean isIFile(InputSource source, String head) throws IOException {
    if (head.length() < HASH_BYTES || head.chars().limit(HASH_BYTES).allMatch(c -> c < 0x80)) {
      return false;
    }
    byte[] hash = head.substring(0, HASH_BYTES).getBytes(StandardCharsets.ISO_8859_1);
    return containsIdWithHash(source.name, hash)
        || (source.file != null && hasIFileTrailer(source.file, hash));
  }

  /**
   * Returns the URI under which Hadoop's client reads {@code source}. It is empty if the client is
   * not on the class path or cannot open the file where it is.
   */
  static Optional<String> getHadoopUri(InputSource source, InputFormat format, String head) {
    if (source.file == null
        || isMisplacedIFile(source.file, format, head)
        || !HadoopInput.isClientAvailable()) {
      return Optional.empty();
    }
    // Hadoop treats the URI as a glob and does not decode percent escapes.
    return Optional.of(
        "file://"
            + source.file.toAbsolutePath().toString().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0"));
  }

  /** Returns the steps that read {@code source}. The text is equal for all files of a PATH. */
  static String getInstructions(InputSource source, InputFormat format, String head) {
    String problem =
        (source.isExplicit ? source.name + " is " : source.argument + " contains ")
            + format.description
            + ", which only Hadoop's client can read: ";
    String command = "hadoop jar " + quoteForShell(LocalPaths.getJarPath()) + " report ";
    if (source.file == null) {
      return problem
          + "save or extract the logs into a directory named after their application id, then run "
          + command
          + "DIRECTORY";
    } else if (isMisplacedIFile(source.file, format, head)) {
      return problem
          + "move the logs into a directory named after their application id, then run "
          + command
          + "DIRECTORY";
    }
    return problem + "run " + command + quoteForShell(source.argument);
  }

  /** The client takes an IFile's application id from the name of its directory. */
  private static boolean isMisplacedIFile(Path file, InputFormat format, String head) {
    if (format != InputFormat.IFILE) {
      return false;
    }
    Path directory = file.toAbsolutePath().normalize().getParent();
    return directory == null
        || !Arrays.equals(
            HadoopInput.computeIFileMagic(String.valueOf(directory.getFileName())),
            head.substring(0, HASH_BYTES).getBytes(StandardCharsets.ISO_8859_1));
  }

  private static boolean containsIdWithHash(String name, byte[] hash) {
    for (Matcher id = APPLICATION_ID.matcher(name); id.find(); ) {
      if (Arrays.equals(HadoopInput.computeIFileMagic(id.group()), hash)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasIFileTrailer(Path file, byte[] hash) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      long indexEnd = in.length() - HASH_BYTES - Integer.BYTES;
      if (indexEnd < HASH_BYTES) {
        return false;
      }
      in.seek(indexEnd);
      int indexBytes = in.readInt();
      byte[] trailingHash = new byte[HASH_BYTES];
      in.readFully(trailingHash);
      if (!Arrays.equals(trailingHash, hash) || indexBytes <= 0 || indexBytes > indexEnd) {
        return false;
      }
      in.seek(indexEnd - indexBytes);
      return in.readShort() == ObjectStreamConstants.STREAM_MAGIC;
    }
  }

  private static String quoteForShell(String word) {
    return word.matches("[\\w./:+=@-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
