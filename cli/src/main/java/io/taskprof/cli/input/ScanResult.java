package io.taskprof.cli.input;

import io.taskprof.profile.Profile;
import io.taskprof.profile.format.ProfileException;
import io.taskprof.report.format.TerminalText;
import io.taskprof.report.format.UnitFormat;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;

/** The profiles and the problems that a search has found. Thread-safe. */
final class ScanResult {
  static final String PASS_ORIGINAL_FILE = ": pass the whole file, as the agent wrote it";

  private static final int MAX_WARNINGS = 50;

  private final Consumer<Profile> visitor;
  private final Set<String> warnings = new TreeSet<>();
  private final Set<String> argumentsWithProfiles = new HashSet<>();
  private final Set<String> argumentsWithWarnings = new HashSet<>();
  private final Set<String> directoriesWithProfiles = new HashSet<>();
  private final Map<String, String> hintByArgument = new HashMap<>();
  private final Map<String, Long> skippedFilesByArgument = new HashMap<>();
  private final List<InputSource> siblingFiles = new ArrayList<>();
  private long profileCount;

  ScanResult(Consumer<Profile> visitor) {
    this.visitor = visitor;
  }

  void addProfile(InputSource source, Profile profile) {
    visitor.accept(profile);
    synchronized (this) {
      profileCount++;
      argumentsWithProfiles.add(source.argument);
      directoriesWithProfiles.add(source.directory);
    }
  }

  synchronized boolean hasProfileInDirectoryOf(InputSource source) {
    return directoriesWithProfiles.contains(source.directory);
  }

  synchronized long getProfileCount() {
    return profileCount;
  }

  /** Records a file such as {@code profile.out}, whose directory should also have a profile. */
  synchronized void addSiblingFile(InputSource source) {
    siblingFiles.add(source);
  }

  synchronized void addSkippedFile(InputSource source) {
    skippedFilesByArgument.merge(source.argument, 1L, Long::sum);
  }

  /**
   * Records an explanation that is shown only if the source's argument yields neither a profile nor
   * a warning. {@code predicate} follows the source's name in a sentence.
   */
  synchronized void addHint(InputSource source, String predicate) {
    hintByArgument.merge(
        source.argument,
        source.name + " " + predicate,
        BinaryOperator.minBy(Comparator.<String>naturalOrder()));
  }

  synchronized void addWarning(String argument, String warning) {
    argumentsWithWarnings.add(argument);
    warnings.add(warning);
  }

  /** {@code predicate} follows the source's name in a sentence. */
  void warn(InputSource source, String predicate) {
    addWarning(source.argument, source.name + " " + predicate);
  }

  void warnUnreadable(InputSource source, IOException e) {
    String reason = LocalPaths.getReason(e);
    if (e instanceof ProfileException) {
      // A colon introduces the next step, where the exception has one of its own.
      warn(source, reason.contains(": ") ? reason : reason + PASS_ORIGINAL_FILE);
    } else if (e instanceof AccessDeniedException) {
      warn(
          source,
          "cannot be read: "
              + reason
              + "; run the command as its owner or as a member of its group");
    } else {
      warn(source, "cannot be read: " + reason);
    }
  }

  /**
   * Passes the warnings to {@code messages}.
   *
   * @throws IOException with the first problem, if there is no profile at all
   */
  synchronized void reportProblems(List<String> arguments, Consumer<String> messages)
      throws IOException {
    for (InputSource siblingFile : siblingFiles) {
      if (!hasProfileInDirectoryOf(siblingFile)) {
        warn(siblingFile, describeMissingProfile(siblingFile));
      }
    }
    List<String> problems = new ArrayList<>(warnings);
    arguments.stream()
        .distinct()
        .filter(argument -> !argumentsWithProfiles.contains(argument))
        .filter(argument -> !argumentsWithWarnings.contains(argument))
        .forEach(argument -> problems.add(explainMissingProfile(argument)));
    String cause = profileCount == 0 ? problems.remove(0) : null;
    problems.stream()
        .limit(MAX_WARNINGS)
        .forEach(problem -> messages.accept("warning: " + problem));
    if (problems.size() > MAX_WARNINGS) {
      messages.accept(
          "and " + UnitFormat.formatCount(problems.size() - MAX_WARNINGS, "more warning"));
    }
    if (cause != null) {
      String location = TerminalText.formatList(arguments, 3);
      boolean namesLocation = location.equals("-") || cause.startsWith(location);
      throw new IOException("no profile" + (namesLocation ? "" : " in " + location) + ": " + cause);
    }
  }

  private static String describeMissingProfile(InputSource siblingFile) {
    return "lacks the .jsonl file that reports read: copy or fetch the one that the agent writes"
        + " beside it"
        + (siblingFile.fileName.endsWith(".jfr")
                && siblingFile.file == null
                && !siblingFile.isExplicit
            ? " (pass a recording that was made without the agent as a PATH of its own)"
            : "");
  }

  private String explainMissingProfile(String argument) {
    String hint = hintByArgument.get(argument);
    if (hint != null) {
      return hint;
    }
    long fileCount = skippedFilesByArgument.getOrDefault(argument, 0L);
    return (argument.equals(ProfileLoader.STDIN) ? "stdin" : argument)
        + " contains "
        + (fileCount == 0
            ? "no files"
            : UnitFormat.formatCount(fileCount, "file")
                + " but no profile.jsonl, JFR recording or output of yarn logs")
        + ": check the path, and that the job ran with the agent";
  }
}
