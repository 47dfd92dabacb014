package io.taskprof.cli.input;

import io.taskprof.hadoop.logs.HadoopInput;
import io.taskprof.profile.Profile;
import io.taskprof.profile.format.ProfileFormat;
import io.taskprof.profile.format.RecordFilter;
import io.taskprof.profile.format.StackCache;
import io.taskprof.report.format.UnitFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.compress.utils.IOUtils;

/** Reads the profiles in a stream according to its {@link InputFormat}. Thread-safe. */
final class InputReader {
  private static final Pattern AGENT_RECORDING_NAME = Pattern.compile("profile(-\\d+)?\\.jfr");
  private static final int MAX_BUFFERED_PROFILE_BYTES = 32 << 20;
  private static final int EXCERPT_BYTES = 120;

  private final ScanResult result;
  private final PendingRecordings recordings;
  private final BoundedExecutor executor;
  private final RecordFilter filter;
  private final StackCache stackCache = new StackCache();

  InputReader(
      ScanResult result,
      PendingRecordings recordings,
      BoundedExecutor executor,
      RecordFilter filter) {
    this.result = result;
    this.recordings = recordings;
    this.executor = executor;
    this.filter = filter;
  }

  /** Reads an entire file and leaves {@code stream} open. Each failure becomes a warning. */
  void read(InputSource source, InputStream stream) {
    PeekableInputStream in = new PeekableInputStream(stream);
    try {
      readNested(source, in, new ExpansionLimit(in));
    } catch (ExpansionLimit.ExceededException e) {
      result.warnUnreadable(source, e);
    }
  }

  /**
   * Reads a file or a part of one. Other failures than an exceeded {@code limit} become warnings.
   *
   * @return false if the stream was skipped after its first bytes
   */
  boolean readNested(InputSource source, PeekableInputStream in, ExpansionLimit limit)
      throws ExpansionLimit.ExceededException {
    try {
      return dispatch(source, in.decodeByteOrderMark(), limit);
    } catch (ExpansionLimit.ExceededException e) {
      throw e;
    } catch (IOException e) {
      result.warnUnreadable(source, e);
      return false;
    }
  }

  /** Reads an application id or a Hadoop URI, on the worker threads. */
  void readWithHadoop(String argument, String location) throws IOException {
    for (HadoopInput.Source file :
        HadoopInput.list(location, warning -> result.addWarning(argument, warning))) {
      executor.execute(() -> readHadoopFile(argument, file));
    }
  }

  private void readHadoopFile(String argument, HadoopInput.Source file) {
    try {
      file.read((name, in) -> {
        InputSource source = InputSource.ofStream(argument, name, name.equals(argument));
        if (isAgentRecording(source)) {
          result.addSiblingFile(source);
        } else {
          read(source, in);
        }
      });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Decides by name, so that the recording of every container of a job is not downloaded. */
  private static boolean isAgentRecording(InputSource source) {
    return !source.isExplicit && AGENT_RECORDING_NAME.matcher(source.fileName).matches();
  }

  private boolean dispatch(InputSource source, PeekableInputStream in, ExpansionLimit limit)
      throws IOException {
    InputFormat format = InputFormat.detect(source, in);
    switch (format) {
      case PROFILE:
        readProfiles(source, in);
        return true;
      case JFR:
        recordings.add(source, in);
        return true;
      case HPROF_TEXT:
        result.addSiblingFile(source);
        return false;
      case YARN_LOGS:
        return readYarnLogs(source, in);
      case TFILE:
      case IFILE:
        readAggregatedLogs(source, format, in.peekHead());
        return false;
      case GZIP:
      case BZIP2:
      case TAR:
      case ZIP:
        if (!source.isExplicit && source.fileName.endsWith(".jar")) {
          // Containers' directories hold hundreds of megabytes of libraries.
          result.addSkippedFile(source);
          return false;
        }
        new Unpacker(source, in, limit, this, result).unpack(format);
        return true;
      default:
        return readOtherFormat(source, format, in);
    }
  }

  private boolean readOtherFormat(InputSource source, InputFormat format, PeekableInputStream in)
      throws IOException {
    result.addSkippedFile(source);
    if (format.unpackCommand != null) {
      result.warn(
          source,
          "is "
              + format.description
              + ", which taskprof does not decompress: unpack it with "
              + format.unpackCommand
              + " and pass the result");
    } else if (format == InputFormat.EMPTY
        && (source.isExplicit || source.fileName.contains(".jsonl"))) {
      result.warn(source, "is empty: check the command or the copy that produced it");
    } else if (format == InputFormat.TASKPROF_OUTPUT || format == InputFormat.HEAP_DUMP) {
      result.addHint(
          source,
          "is "
              + format.description
              + ", not a profile: pass the profile.jsonl files or a directory that contains them");
    } else if (source.isExplicit) {
      // The first log header can follow any amount of the client's own output.
      String start = describeStart(in.peekHead());
      if (!readYarnLogs(source, in)) {
        result.addHint(
            source,
            start
                + ": pass profile.jsonl files, JFR recordings or the output of yarn logs, or a"
                + " directory, zip or tar archive of them");
      }
      return true;
    }
    return false;
  }

  private static String describeStart(String head) {
    if (head.indexOf('\0') >= 0) {
      return "is binary data of an unknown format";
    }
    String line = head.trim().split("[\r\n]", 2)[0];
    byte[] excerpt =
        line.substring(0, Math.min(line.length(), EXCERPT_BYTES))
            .getBytes(StandardCharsets.ISO_8859_1);
    return "is text of an unknown format, starting with \""
        + new String(excerpt, StandardCharsets.UTF_8)
        + "\"";
  }

  private void readAggregatedLogs(InputSource source, InputFormat format, String head)
      throws IOException {
    Optional<String> uri = AggregatedLogs.getHadoopUri(source, format, head);
    if (uri.isPresent()) {
      readWithHadoop(source.argument, uri.get());
    } else {
      result.addWarning(source.argument, AggregatedLogs.getInstructions(source, format, head));
    }
  }

  /** Returns whether there was at least one log. */
  private boolean readYarnLogs(InputSource source, PeekableInputStream in) throws IOException {
    YarnLogsParser parser = new YarnLogsParser(in);
    while (parser.nextLog()) {
      InputSource log = source.resolveLog(parser.getContainer(), parser.getLogName());
      if (log.fileName.endsWith(".jsonl") || parser.startsWith(ProfileFormat.MAGIC)) {
        readProfileLog(log, parser);
      } else if (parser.startsWith(InputFormat.HPROF_TEXT.magic)) {
        result.addSiblingFile(log);
      } else if (parser.startsWith(InputFormat.JFR.magic)) {
        // Hadoop 2.8 omits the length of a running container's log, and decodes it as text.
        if (isAgentRecording(log) || !parser.hasLength()) {
          result.addSiblingFile(log);
        } else {
          recordings.add(log, parser.openBytes());
        }
      }
    }
    if (parser.hasIncompleteLog()) {
      result.warn(
          source,
          "is truncated or was fetched with -size, so profiles may be missing: run yarn logs again"
              + " without -size");
    }
    if (parser.getLogCount() > 0) {
      result.addHint(
          source,
          "is the output of yarn logs with "
              + UnitFormat.formatCount(parser.getLogCount(), "log")
              + ", none of them a profile: check that the job ran with the agent, and that the"
              + " log files that you selected include profile.jsonl");
    }
    return parser.getLogCount() > 0;
  }

  /** Parses a profile on a worker thread if it is small enough to buffer. */
  private void readProfileLog(InputSource log, YarnLogsParser parser) throws IOException {
    InputStream lines = parser.openJsonLines();
    byte[] start = IOUtils.readRange(lines, MAX_BUFFERED_PROFILE_BYTES);
    if (start.length < MAX_BUFFERED_PROFILE_BYTES) {
      executor.execute(() -> readLogOrWarn(log, new ByteArrayInputStream(start)));
    } else {
      readLogOrWarn(log, new SequenceInputStream(new ByteArrayInputStream(start), lines));
    }
  }

  private void readLogOrWarn(InputSource log, InputStream content) {
    PeekableInputStream in = new PeekableInputStream(content);
    try {
      InputFormat format = InputFormat.detect(log, in);
      if (format == InputFormat.PROFILE) {
        readProfiles(log, in);
      } else {
        readOtherFormat(log, format, in);
      }
    } catch (IOException e) {
      result.warnUnreadable(log, e);
    }
  }

  private void readProfiles(InputSource source, PeekableInputStream in) throws IOException {
    if (!in.startsWith(ProfileFormat.MAGIC)) {
      int headerIndex = in.peekHead().indexOf(ProfileFormat.MAGIC);
      if (headerIndex < 0) {
        result.warn(
            source, "does not start with a taskprof header" + ScanResult.PASS_ORIGINAL_FILE);
        return;
      }
      // Skips what precedes the header, such as the log lines of the command that printed the file.
      in.skip(headerIndex);
    }
    ProfileFormat.readAll(
        in,
        stackCache,
        filter,
        profile -> addProfile(source, profile),
        warning -> result.warn(source, warning));
  }

  private void addProfile(InputSource source, Profile profile) {
    if (profile.properties.isEmpty() && profile.snapshots.isEmpty() && profile.attempts.isEmpty()) {
      result.warn(
          source,
          "has no record after its header: the JVM ended as it started, or the copy is truncated");
    } else {
      result.addProfile(source, profile);
      recordings.discardSuperseded(source);
    }
  }
}
