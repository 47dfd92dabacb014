package io.taskprof.profile.format;

import io.taskprof.profile.Profile;
import io.taskprof.profile.StackInterner;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Converts complete profiles to and from {@code profile.jsonl}. */
public final class ProfileFormat {
  public static final int VERSION = 1;

  /** The first bytes of a profile, in every version. */
  public static final String MAGIC = "{\"type\":\"taskprof\"";

  public static final int MAX_LINE_BYTES = 16 << 20;
  public static final long MAX_FILE_BYTES = 1L << 30;
  public static final int MAX_STACK_DEPTH = 4096;
  static final int MAX_NESTING_DEPTH = 32;

  private ProfileFormat() {}

  public static byte[] toBytes(Profile profile) {
    ProfileWriter writer = new ProfileWriter(profile.jvmId, profile.startMillis, Integer.MAX_VALUE);
    profile.replay(writer);
    return writer.drain();
  }

  /**
   * Reads the first profile of {@code in}, which stays open. Corrupt lines are skipped.
   *
   * @param warnings receives one message if any line was corrupt
   * @throws ProfileException if the input is not a profile, has a newer version, or exceeds a limit
   */
  public static Profile read(InputStream in, Consumer<String> warnings) throws IOException {
    return new ProfileReader(new LineReader(in), new StackInterner(), RecordFilter.ALL)
        .read(warnings);
  }

  /** Like {@link #read}, but passes each of the concatenated profiles to {@code profiles}. */
  public static void readAll(
      InputStream in,
      StackCache cache,
      RecordFilter filter,
      Consumer<Profile> profiles,
      Consumer<String> warnings)
      throws IOException {
    LineReader lines = new LineReader(in);
    do {
      profiles.accept(new ProfileReader(lines, cache.getInterner(), filter).read(warnings));
    } while (lines.hasPushedBackLine());
  }
}
