package io.taskprof.jobs.mapreduce;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;

/**
 * Counts the words that are not in the file {@code spellcheck.dictionary}. It reads that file
 * without a buffer on purpose, which costs one system call per byte.
 */
public class SpellCheck extends WordCount.TokenizerMapper {
  private final Set<String> dictionary = new HashSet<>();

  @Override
  protected void setup(Context context) throws IOException {
    loadDictionary(context.getConfiguration().get("spellcheck.dictionary"));
  }

  private void loadDictionary(String file) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      StringBuilder word = new StringBuilder();
      for (int letter = in.read(); letter >= 0; letter = in.read()) {
        if (letter == '\n') {
          dictionary.add(word.toString());
          word.setLength(0);
        } else {
          word.append((char) letter);
        }
      }
    }
  }

  @Override
  protected boolean shouldCount(String word) {
    return !dictionary.contains(word);
  }
}
