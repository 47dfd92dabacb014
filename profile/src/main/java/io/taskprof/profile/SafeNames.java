package io.taskprof.profile;

import java.util.Locale;

/**
 * Truncates the names that a job chooses at the point where data may begin: at SQL, a URL, a path,
 * an argument, a {@code key=value} pair or a random token. The remaining prefix identifies the
 * purpose.
 */
public final class SafeNames {
  /** Replaces the truncated part of a name. */
  public static final String REDACTED = "[redacted]";

  private static final int MAX_LENGTH = 80;
  private static final int MAX_THREAD_WORD_COUNT = 4;

  /** A word that contains one of these characters is redacted entirely. */
  private static final String DATA_CHARACTERS = "=@/\\'\"`?;{%";

  private static final String THREAD_NAME_PUNCTUATION = "-_.#$";

  // Word lists, with a space on both sides of each word.
  private static final String SQL_VERBS =
      " select insert update upsert delete merge create alter drop truncate grant revoke with from"
          + " set call exec execute explain analyze load copy ";
  private static final String SQL_CLAUSES =
      " select into overwrite set table view database schema function role identified where as ";
  private static final String SECRET_LABELS = " password passwd pwd secret token apikey bearer ";

  /** In a thread's name these introduce its argument, as in {@code stdin writer for COMMAND}. */
  private static final String PREPOSITIONS = " for to from on of at in as by with via ";

  private SafeNames() {}

  /** Redacts the name of an application or a stage, which users must be able to recognise. */
  public static String toLabel(String name) {
    return redact(name, getSafeLength(name, false));
  }

  /** Stricter than {@link #toLabel}, since libraries name threads after whatever they process. */
  public static String toThreadLabel(String name) {
    return redact(name, getSafeThreadNameLength(name));
  }

  /** Returns the number of leading characters that {@link #toThreadLabel} keeps. */
  public static int getSafeThreadNameLength(String name) {
    return getSafeLength(name, true);
  }

  private static String redact(String name, int safeLength) {
    return safeLength == name.length()
        ? name
        : (name.substring(0, safeLength).trim() + " " + REDACTED).trim();
  }

  private static int getSafeLength(String name, boolean isThread) {
    int wordCount = 0;
    boolean followsSecretLabel = false;
    for (int start = skipSpaces(name, 0); start < name.length(); wordCount++) {
      int end = findWordEnd(name, start);
      if (followsSecretLabel
          || end > MAX_LENGTH
          || (isThread && wordCount == MAX_THREAD_WORD_COUNT)) {
        return start;
      }
      String word = name.substring(start, end);
      if (startsSql(word, name, end, isThread) || (isThread && isListed(PREPOSITIONS, word))) {
        return start;
      }
      int safeLength = getSafeWordLength(word, isThread);
      if (safeLength < word.length()) {
        return start + safeLength;
      }
      followsSecretLabel = isListed(SECRET_LABELS, word.replace(":", ""));
      start = skipSpaces(name, end);
    }
    return name.length();
  }

  private static int getSafeWordLength(String word, boolean isThread) {
    if (word.length() > 1 && word.charAt(0) == '-') {
      return 0;
    }
    int length = 0;
    for (; length < word.length(); length++) {
      char c = word.charAt(length);
      if (DATA_CHARACTERS.indexOf(c) >= 0 || Character.isISOControl(c)) {
        return 0;
      } else if (isThread
          ? !Character.isLetterOrDigit(c) && THREAD_NAME_PUNCTUATION.indexOf(c) < 0
          : c == ':' && length + 1 < word.length()) {
        break;
      }
    }
    return containsRandomToken(word) ? 0 : length;
  }

  /** Keys and hashes alternate between letters and digits far more often than identifiers do. */
  private static boolean containsRandomToken(String word) {
    int runLength = 0;
    int numberCount = 0;
    for (int i = 0; i < word.length(); i++) {
      char c = word.charAt(i);
      if (!Character.isLetterOrDigit(c)) {
        runLength = 0;
        numberCount = 0;
        continue;
      }
      boolean continuesNumber = runLength++ > 0 && Character.isDigit(word.charAt(i - 1));
      numberCount += Character.isDigit(c) && !continuesNumber ? 1 : 0;
      if (runLength >= 16 && numberCount >= 3) {
        return true;
      }
    }
    return false;
  }

  /**
   * A label such as "Update prices" is no SQL, so a clause must follow the verb. The OS truncates a
   * thread's name, so there the verb suffices.
   */
  private static boolean startsSql(String word, String name, int wordEnd, boolean isThread) {
    if (wordEnd == name.length() || !isListed(SQL_VERBS, word.replace("(", ""))) {
      return false;
    }
    boolean isSql = isThread || word.equalsIgnoreCase("select");
    int limit = Math.min(name.length(), wordEnd + MAX_LENGTH);
    for (int start = skipSpaces(name, wordEnd); start < limit && !isSql; ) {
      int end = findWordEnd(name, start);
      isSql = isListed(SQL_CLAUSES, name.substring(start, end));
      start = skipSpaces(name, end);
    }
    return isSql;
  }

  private static boolean isListed(String words, String word) {
    return words.contains(" " + word.toLowerCase(Locale.ROOT) + " ");
  }

  private static int skipSpaces(String name, int start) {
    int index = start;
    while (index < name.length() && Character.isWhitespace(name.charAt(index))) {
      index++;
    }
    return index;
  }

  private static int findWordEnd(String name, int start) {
    int index = start;
    while (index < name.length() && !Character.isWhitespace(name.charAt(index))) {
      index++;
    }
    return index;
  }
}
