package io.taskprof.jobs.hprof;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/**
 * Three workloads of small methods, for measuring the overhead of instrumentation.
 *
 * <p>Usage: {@code SmallMethodWorkload count|sort|getters ROUNDS [main|worker]}. The last argument
 * selects the thread that runs the workload. Prints a checksum.
 */
public final class SmallMethodWorkload {
  private static final int WORD_COUNT = 100_000;

  private final Map<String, long[]> counts = new HashMap<>();
  private final int[] keys = new int[WORD_COUNT];
  private final String[] lines = new String[WORD_COUNT / 10];
  private final Random random = new Random(1);

  private SmallMethodWorkload() {
    for (int i = 0; i < lines.length; i++) {
      StringBuilder line = new StringBuilder();
      for (int word = 0; word < 10; word++) {
        line.append("Word").append(random.nextInt(5_000)).append(' ');
      }
      lines[i] = line.toString();
    }
  }

  public static void main(String[] args) {
    if (args.length < 3 || args[2].equals("main")) {
      runRounds(args);
    } else {
      new Thread(() -> runRounds(args)).start();
    }
  }

  private static void runRounds(String[] args) {
    SmallMethodWorkload workload = new SmallMethodWorkload();
    long checksum = 0;
    for (int round = Integer.parseInt(args[1]); round > 0; round--) {
      checksum +=
          args[0].equals("count")
              ? workload.countWords()
              : args[0].equals("sort") ? workload.sort() : workload.callGetters();
    }
    System.out.println(checksum);
  }

  /** A word count: four calls for each word, around the JDK's strings and maps. */
  private long countWords() {
    long bytes = 0;
    for (String line : lines) {
      bytes += mapLine(line);
    }
    return bytes;
  }

  private int mapLine(String line) {
    int bytes = 0;
    for (int start = 0, end; start < line.length(); start = end + 1) {
      end = findEndOfWord(line, start);
      bytes += emit(line.substring(start, end));
    }
    return bytes;
  }

  private static int findEndOfWord(String line, int start) {
    return line.indexOf(' ', start);
  }

  private int emit(String word) {
    getCounter(word)[0]++;
    return serialize(word).length;
  }

  private long[] getCounter(String word) {
    long[] counter = counts.get(word);
    if (counter == null) {
      counter = new long[1];
      counts.put(word, counter);
    }
    return counter;
  }

  private static byte[] serialize(String word) {
    return word.getBytes(StandardCharsets.UTF_8);
  }

  /** A recursive quicksort, with a call for each comparison and each swap. */
  private long sort() {
    for (int i = 0; i < keys.length; i++) {
      keys[i] = random.nextInt();
    }
    quicksort(0, keys.length - 1);
    return keys[keys.length / 2];
  }

  private void quicksort(int low, int high) {
    if (low < high) {
      int split = low;
      for (int i = low; i < high; i++) {
        if (isLess(i, high)) {
          swap(i, split++);
        }
      }
      swap(split, high);
      quicksort(low, split - 1);
      quicksort(split + 1, high);
    }
  }

  private boolean isLess(int a, int b) {
    return keys[a] < keys[b];
  }

  private void swap(int a, int b) {
    int key = keys[a];
    keys[a] = keys[b];
    keys[b] = key;
  }

  /** The worst case: only calls of about a nanosecond. */
  private long callGetters() {
    long hash = 1;
    for (int i = 0; i < keys.length; i++) {
      hash = mixHash(hash, getKey(i));
    }
    return hash;
  }

  private int getKey(int i) {
    return keys[i];
  }

  private static long mixHash(long hash, int key) {
    long product = (hash + key) * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> 29);
  }
}
