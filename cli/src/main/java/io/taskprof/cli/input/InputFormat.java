package io.taskprof.cli.input;

import io.taskprof.profile.format.ProfileFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The formats that users pass as input, detected by content. */
public enum InputFormat {
  EMPTY("empty"),
  PROFILE("a profile", ProfileFormat.MAGIC),
  JFR("a JFR recording", "FLR\0"),
  HPROF_TEXT("an hprof text profile", "JAVA PROFILE 1.0.1,"),
  HEAP_DUMP("a heap dump", "JAVA PROFILE 1.0."),
  YARN_LOGS("the output of yarn logs"),
  TFILE("a YARN aggregated log (TFile)", "\u00d1\u0011\u00d3h\u0091\u00b5\u00d7\u00b6"),
  IFILE("a YARN aggregated log (IFile)"),
  GZIP("a gzip file", "\u001f\u008b"),
  BZIP2("a bzip2 file"),
  ZIP("a zip archive", "PK\3\4"),
  TAR("a tar archive"),
  XZ("an xz file", "\u00fd7zXZ\0", "xz -d"),
  ZSTD("a Zstandard file", "(\u00b5/\u00fd", "zstd -d"),
  LZ4("an LZ4 file", "\4\"M\u0018", "lz4 -d"),
  LZOP("an lzop file", "\u0089LZO\0", "lzop -d"),
  COMPRESS("a .Z file", "\u001f\u009d", "gzip -d"),
  SEVEN_ZIP("a 7z archive", "7z\u00bc\u00af'\u001c", "7z x"),
  RAR("a RAR archive", "Rar!\u001a\7", "unrar x"),
  TASKPROF_OUTPUT("the output of a taskprof command"),
  UNKNOWN("of an unknown format");

  private static final int TAR_MAGIC_OFFSET = 257;
  private static final Pattern BZIP2_MAGIC = Pattern.compile("BZh[1-9]1AY&SY");
  private static final Pattern PROFILE_FILE_NAME = Pattern.compile("profile.*\\.jsonl");

  /** Completes the sentence "FILE is ...". */
  public final String description;

  /** The command that unpacks this format, if it is compressed and taskprof cannot read it. */
  final @Nullable String unpackCommand;

  /** The constant first bytes, one per char. Empty if the format has none. */
  final String magic;

  InputFormat(String description) {
    this(description, "");
  }

  InputFormat(String description, String magic) {
    this(description, magic, null);
  }

  InputFormat(String description, String magic, @Nullable String unpackCommand) {
    this.description = description;
    this.magic = magic;
    this.unpackCommand = unpackCommand;
  }

  /** Returns the format that a search of {@code file}'s directory would detect. */
  public static InputFormat detect(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return detect(
          InputSource.ofFile(file.toString(), file, false),
          new PeekableInputStream(in).decodeByteOrderMark());
    }
  }

  /** Consumes no byte of {@code in}. A profile with a corrupt header is a {@link #PROFILE} too. */
  static InputFormat detect(InputSource source, PeekableInputStream in) throws IOException {
    for (InputFormat format : values()) {
      if (!format.magic.isEmpty() && in.startsWith(format.magic)) {
        return format;
      }
    }
    String head = in.peekHead();
    if (head.isEmpty()) {
      return EMPTY;
    } else if (head.startsWith("ustar\0", TAR_MAGIC_OFFSET)
        || head.startsWith("ustar  \0", TAR_MAGIC_OFFSET)) {
      return TAR;
    } else if (BZIP2_MAGIC.matcher(head).lookingAt()) {
      return BZIP2;
    } else if (AggregatedLogs.isIFile(source, head)) {
      return IFILE;
    } else if (YarnLogsParser.hasLogHeader(head)) {
      return YARN_LOGS;
    } else if (OutputSignature.matches(head)) {
      return TASKPROF_OUTPUT;
    }
    return isProfileWithoutLeadingHeader(source, head) ? PROFILE : UNKNOWN;
  }

  /** Other programs write JSON lines too, so the extension alone does not suffice. */
  private static boolean isProfileWithoutLeadingHeader(InputSource source, String head) {
    boolean isJsonLines = source.fileName.contains(".jsonl");
    return PROFILE_FILE_NAME.matcher(source.fileName).matches()
        || (isJsonLines && ProfileFormat.MAGIC.startsWith(head))
        || ((isJsonLines || source.isExplicit)
            && (head.contains("\n" + ProfileFormat.MAGIC)
                || head.contains("\n{\"type\":\"tick\",\"time\":")));
  }
}
