package io.taskprof.hadoop.logs;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.function.Consumer;

/**
 * The entry point for the command line. This class loads without Hadoop. Its exceptions have
 * one-line messages for users.
 */
public final class HadoopInput {
  /** A remote file. Several may be read at once. */
  public interface Source {
    /** Visits the file, or each container's logs if it is a node's TFile or IFile. */
    void read(Visitor visitor) throws IOException;
  }

  /** Receives files of any format. It need not read a stream to its end, and must not close it. */
  public interface Visitor {
    void visitFile(String name, InputStream content) throws IOException;
  }

  private static final String APPLICATION_ID = "(application|job)_\\d+_\\d+";

  private HadoopInput() {}

  /** Returns whether {@code argument} is a YARN application id, a MapReduce job id, or a URI. */
  public static boolean accepts(String argument) {
    return argument.matches(APPLICATION_ID + "|[A-Za-z][A-Za-z0-9+.-]+:/.*");
  }

  /** Returns whether Hadoop's client is on the class path. */
  public static boolean isClientAvailable() {
    return HadoopInput.class.getResource("/org/apache/hadoop/fs/FileSystem.class") != null;
  }

  /** Returns the first bytes of the IFiles of {@code applicationId}: its SHA-256. */
  public static byte[] computeIFileMagic(String applicationId) {
    try {
      return MessageDigest.getInstance("SHA-256")
          .digest(applicationId.getBytes(StandardCharsets.UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Finds the files of an argument that this class {@link #accepts}. */
  public static List<Source> list(String argument, Consumer<String> warnings) throws IOException {
    if (!isClientAvailable()) {
      throw new IOException(
          argument
              + ": reading this requires Hadoop's client: start the command with"
              + " 'hadoop jar taskprof.jar', not 'java -jar taskprof.jar'");
    }
    try {
      return argument.matches(APPLICATION_ID)
          ? AggregatedLogLocator.list(argument.replace("job_", "application_"), warnings)
          : RemoteFile.list(argument, warnings);
    } catch (IOException | IllegalArgumentException e) {
      throw HadoopErrorMessages.createException(argument, e);
    }
  }
}
