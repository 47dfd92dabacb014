package io.taskprof.hadoop.logs;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import org.apache.hadoop.security.AccessControlException;

/** Converts Hadoop's nested exceptions to a one-line message with the next step. */
final class HadoopErrorMessages {
  /**
   * Hadoop reports these as generic IOExceptions, often across RPC, so only the text identifies
   * them.
   */
  private static final String[] MISSING_TICKET_MESSAGES = {
    "Client cannot authenticate via",
    "No valid credentials provided",
    "Ticket expired",
    "failure to login"
  };

  private HadoopErrorMessages() {}

  static IOException createException(String subject, Exception failure) {
    return new IOException(subject + ": " + getReason(failure), failure);
  }

  static boolean isMissingTicket(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      for (String message : MISSING_TICKET_MESSAGES) {
        if (cause.toString().contains(message)) {
          return true;
        }
      }
    }
    return false;
  }

  static boolean isAccessDenied(Exception failure) {
    return failure instanceof AccessControlException || failure instanceof AccessDeniedException;
  }

  private static String getReason(Exception failure) {
    if (isMissingTicket(failure)) {
      return "your Kerberos ticket is missing or has expired: run kinit, then try again";
    }
    String text = failure.getMessage() == null ? failure.toString() : failure.getMessage();
    String line = text.split("\n", 2)[0];
    return isAccessDenied(failure)
        ? "permission denied: run this as the job's owner, or as a member of the files' group ("
            + line.replace("Permission denied: ", "")
            + ")"
        : line;
  }
}
