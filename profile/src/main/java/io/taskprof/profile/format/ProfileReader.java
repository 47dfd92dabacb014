package io.taskprof.profile.format;

import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.StackInterner;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads one profile: validates its header, selects the lines to parse, and skips corrupt ones. */
final class ProfileReader {
  /** More than 1, so that an earlier record can replace the last one if that is corrupt. */
  private static final int MAX_DEFERRED_LINES = 3;

  private final LineReader lines;
  private final RecordFilter filter;
  private final ProfileBuilder profile;
  private final RecordDecoder decoder;

  /** The latest lines for which {@link RecordFilter#isSupersededByLater} holds, by line number. */
  private final TreeMap<Integer, String> deferredLines = new TreeMap<>();

  private boolean hasOtherMetric;
  private int corruptLineCount;
  private int firstCorruptLine = Integer.MAX_VALUE;
  private String firstError = "";

  /** Consumes the header line. */
  ProfileReader(LineReader lines, StackInterner interner, RecordFilter filter) throws IOException {
    this.lines = lines;
    this.filter = filter;
    this.profile = parseHeader(lines.readLine());
    this.decoder = new RecordDecoder(profile, interner);
  }

  private static ProfileBuilder parseHeader(@Nullable String line) throws ProfileException {
    if (line == null) {
      throw new ProfileException("is empty");
    }
    try {
      JsonRecord header = JsonRecord.parse(line);
      long version = header.getString("type").equals("taskprof") ? header.getLong("version") : 0;
      if (version > ProfileFormat.VERSION) {
        throw new ProfileException(
            "has format version "
                + version
                + ", and this taskprof reads up to "
                + ProfileFormat.VERSION
                + ": use a newer taskprof.jar");
      } else if (version > 0 && !header.has("start")) {
        throw new ProfileException("has a header whose start is missing or not an integer");
      } else if (version > 0) {
        return new ProfileBuilder(header.getString("jvm"), header.getLong("start"));
      }
    } catch (ProfileException e) {
      throw e;
    } catch (IOException | InvalidRecordException e) {
      // Reported below, like any other first line that is not a header.
    }
    throw new ProfileException("does not start with a taskprof header");
  }

  /** Reads to the end of the stream, or to the next header, which it pushes back. */
  Profile read(Consumer<String> warnings) throws IOException {
    long maxPosition = lines.getPosition() + ProfileFormat.MAX_FILE_BYTES;
    String line;
    for (int number = 2;
        !lines.hasPushedBackLine() && (line = lines.readLine()) != null;
        number++) {
      if (lines.getPosition() > maxPosition) {
        throw new ProfileException("is larger than the limit of 1 GB");
      }
      processLine(number, line);
    }
    for (Map.Entry<Integer, String> deferred : deferredLines.descendingMap().entrySet()) {
      if (tryDecode(deferred.getKey(), deferred.getValue())) {
        break;
      }
    }
    decoder.finish();
    if (corruptLineCount > 0) {
      warnings.accept(
          "is truncated or corrupt ("
              + (corruptLineCount == 1 ? "" : corruptLineCount + " lines, first ")
              + ("line " + firstCorruptLine + ": " + firstError)
              + "); the other lines are used");
    }
    return profile.build();
  }

  private void processLine(int number, String line) {
    if (line.startsWith(ProfileFormat.MAGIC)) {
      lines.pushBack(line);
    } else if (filter.isSupersededByLater(line) && appearsComplete(line)) {
      deferredLines.put(number, line);
      if (deferredLines.size() > MAX_DEFERRED_LINES) {
        deferredLines.pollFirstEntry();
      }
    } else if (!shouldSkip(line)) {
      if (!tryDecode(number, line)) {
        // A truncated profile leaves the header of the next one in the middle of a line.
        int headerIndex = line.indexOf(ProfileFormat.MAGIC);
        if (headerIndex > 0) {
          lines.pushBack(line.substring(headerIndex));
        }
      } else if (filter.isSupersededByLater(line)) {
        deferredLines.clear();
      }
    }
  }

  private boolean shouldSkip(String line) {
    if (line.startsWith("\n") || line.startsWith("\r")) {
      return true;
    } else if (filter.isOtherMetric(line) && !hasOtherMetric) {
      // One such record is parsed, so that the profile shows that the JVM was sampled.
      hasOtherMetric = true;
      return false;
    }
    return (filter.isOtherMetric(line) || filter.isExcluded(line)) && appearsComplete(line);
  }

  /** Returns false for a truncated line, also if a header follows, which ends with a number. */
  private static boolean appearsComplete(String line) {
    return line.endsWith("]}\n") || line.endsWith("}}\n") || line.endsWith("\"}\n");
  }

  private boolean tryDecode(int number, String line) {
    try {
      decoder.decode(JsonRecord.parse(line));
      return true;
    } catch (IOException | RuntimeException e) {
      corruptLineCount++;
      if (number < firstCorruptLine) {
        firstCorruptLine = number;
        firstError = describeError(e);
      }
      return false;
    }
  }

  /** Withholds the messages of libraries, which may quote the input. */
  private static String describeError(Exception e) {
    if (e instanceof InvalidRecordException) {
      return String.valueOf(e.getMessage());
    }
    return e instanceof IOException ? "invalid JSON" : "invalid value";
  }
}
