package io.taskprof.agent.sampling.attribution;

import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Sets the weight of each periodic JFR sample to the inverse of its thread's sampling frequency. In
 * each period JFR samples at most five of the threads that are in Java code, or one of those in
 * native methods, round robin. The weight is therefore the duration of one round through those
 * threads, and a round ends when a thread recurs.
 */
public final class RoundRobinSampleWeigher {
  public static final int SAMPLES_PER_PERIOD = 5;

  public static final int NATIVE_PERIOD_MILLIS = 10;

  /**
   * The round that contains a sample is length-biased, so a moving average over this many rounds on
   * each side is used.
   */
  private static final int NEIGHBOUR_COUNT = 8;

  private RoundRobinSampleWeigher() {}

  /**
   * @param periodNanosByStart the sampling period from each instant on; the first entry also covers
   *     all earlier time
   */
  public static void setWeights(SampleBatch batch, NavigableMap<Long, Long> periodNanosByStart) {
    setRoundWeights(
        splitIntoRounds(batch, StackSample.Kind.EXECUTION), SAMPLES_PER_PERIOD, periodNanosByStart);
    NavigableMap<Long, Long> nativePeriod = new TreeMap<>();
    nativePeriod.put(0L, NATIVE_PERIOD_MILLIS * 1_000_000L);
    setRoundWeights(splitIntoRounds(batch, StackSample.Kind.NATIVE_METHOD), 1, nativePeriod);
  }

  private static void setRoundWeights(
      List<List<StackSample>> rounds,
      int samplesPerPeriod,
      NavigableMap<Long, Long> periodNanosByStart) {
    for (int i = 0; i < rounds.size(); i++) {
      List<List<StackSample>> neighbours =
          rounds.subList(
              Math.max(0, i - NEIGHBOUR_COUNT), Math.min(rounds.size(), i + NEIGHBOUR_COUNT + 1));
      double periodCount = 0;
      for (List<StackSample> round : neighbours) {
        periodCount += Math.max(1, round.size() / (double) samplesPerPeriod);
      }
      for (StackSample sample : rounds.get(i)) {
        Map.Entry<Long, Long> period = periodNanosByStart.floorEntry(sample.timeNanos);
        long periodNanos = (period == null ? periodNanosByStart.firstEntry() : period).getValue();
        sample.weightNanos = periodNanos * periodCount / neighbours.size();
      }
    }
  }

  private static List<List<StackSample>> splitIntoRounds(SampleBatch batch, StackSample.Kind kind) {
    List<Map.Entry<Long, StackSample>> threadIdsAndSamples = new ArrayList<>();
    for (SampleBatch.ThreadSamples thread : batch.getThreads()) {
      for (StackSample sample : thread.samples) {
        if (sample.kind == kind) {
          threadIdsAndSamples.add(new SimpleImmutableEntry<>(thread.javaId, sample));
        }
      }
    }
    threadIdsAndSamples.sort(Map.Entry.comparingByValue(StackSample::compareTimes));
    List<List<StackSample>> rounds = new ArrayList<>();
    Set<Long> threadsInRound = new HashSet<>();
    for (Map.Entry<Long, StackSample> entry : threadIdsAndSamples) {
      if (rounds.isEmpty() || threadsInRound.contains(entry.getKey())) {
        rounds.add(new ArrayList<>());
        threadsInRound.clear();
      }
      threadsInRound.add(entry.getKey());
      rounds.get(rounds.size() - 1).add(entry.getValue());
    }
    return rounds;
  }
}
