package io.taskprof.profile.compact;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackInterner;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.WeightedStacks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Reduces tables ({@link WeightedStacks}) to a size limit as a lower sampling rate would. Rows of
 * at least one sampling interval stay unchanged, and the low-weight rows of each table are replaced
 * by a systematic sample of them. Stacks stay complete, each stack's expected amount is its true
 * amount, and each table keeps its exact total amount and count. Equal inputs give equal results.
 */
public final class StackResampler {
  /** The estimated heap size of a table without rows. */
  private static final int TABLE_BYTES = 200;

  private static final int ROW_BYTES = 20;

  /** User time gets this many times the samples of each other metric. */
  private static final int USER_PRIORITY = 4;

  /** Attempts get this many times the samples of the work outside attempts. */
  private static final int ATTEMPT_PRIORITY = 4;

  /** The search for the sample count ends when its bounds are within this ratio. */
  private static final double SEARCH_TOLERANCE = 1.2;

  /** The search targets this fraction of the limit, because the final sample's size varies. */
  private static final double TARGET_FRACTION = 0.9;

  /** In the result of {@link Population#draw}, a row that keeps its own amount and count. */
  private static final int UNCHANGED = -1;

  private StackResampler() {}

  /** Returns the estimated heap size of {@code table} without its stacks. */
  public static long estimateRowBytes(WeightedStacks table) {
    return TABLE_BYTES + (long) ROW_BYTES * table.size();
  }

  /** Returns the estimated heap size of the rows and of the call tree that they share. */
  public static long estimateBytes(List<WeightedStacks> tables) {
    StackInterner interner = new StackInterner();
    long rowBytes = 0;
    for (WeightedStacks table : tables) {
      rowBytes += estimateRowBytes(table.intern(interner));
    }
    return rowBytes + interner.estimateBytes();
  }

  /**
   * Returns one table for each of {@code tables}, in the same order. A table that loses no row has
   * the same {@link WeightedStacks#size} in the result.
   *
   * @param maxBytes the limit of {@link #estimateBytes}, which a very small sample can exceed by
   *     chance. Each table keeps at least one row. If those rows take more than {@code maxBytes /
   *     2}, the limit is their size plus {@code maxBytes / 2}, so that high-weight tables still get
   *     enough samples.
   */
  public static List<WeightedStacks> resample(List<WeightedStacks> tables, long maxBytes) {
    StackInterner interner = new StackInterner();
    List<WeightedStacks> interned = new ArrayList<>(tables.size());
    long rowBytes = 0;
    for (WeightedStacks table : tables) {
      interned.add(table.intern(interner));
      rowBytes += estimateRowBytes(table);
    }
    long inputBytes = rowBytes + interner.estimateBytes();
    if (inputBytes <= maxBytes) {
      return interned;
    }
    SplittableRandom random = new SplittableRandom(computeSeed(interned));
    List<Population> populations = createPopulations(interned, random);
    long minBytes = measureSample(populations, 0, Long.MAX_VALUE);
    long limitBytes = Math.max(maxBytes, minBytes + maxBytes / 2);
    if (inputBytes <= limitBytes) {
      return interned;
    }
    double sampleCount =
        findSampleCount(populations, minBytes + (long) (TARGET_FRACTION * (limitBytes - minBytes)));
    List<WeightedStacks> result = new ArrayList<>(tables.size());
    for (Population population : populations) {
      // A new offset: the one that the search used would favour stacks that take few bytes.
      result.add(population.resample(sampleCount, random.nextDouble()));
    }
    return result;
  }

  /** A constant seed would repeat the same sampling error in every JVM of a job. */
  private static long computeSeed(List<WeightedStacks> tables) {
    long seed = 0;
    for (WeightedStacks table : tables) {
      seed = 31 * seed + table.getTotal() + table.endMillis;
    }
    return seed;
  }

  private static List<Population> createPopulations(
      List<WeightedStacks> tables, SplittableRandom random) {
    double[] totalByStratum = new double[2 * StackMetric.values().length];
    for (WeightedStacks table : tables) {
      totalByStratum[getStratum(table)] += (double) table.getTotal();
    }
    List<Population> populations = new ArrayList<>(tables.size());
    for (WeightedStacks table : tables) {
      int priority =
          (table.metric == StackMetric.USER ? USER_PRIORITY : 1)
              * (table.labels.stage.isEmpty() ? 1 : ATTEMPT_PRIORITY);
      double baseInterval = Math.max(1, totalByStratum[getStratum(table)]) / priority;
      populations.add(new Population(table, baseInterval, random.nextDouble()));
    }
    return populations;
  }

  /** Work outside attempts is sampled separately, as idle threads' waits exceed those of tasks. */
  private static int getStratum(WeightedStacks table) {
    return 2 * table.metric.ordinal() + (table.labels.stage.isEmpty() ? 0 : 1);
  }

  /** Bisects for the largest sample count whose result fits {@code limitBytes}. */
  private static double findSampleCount(List<Population> populations, long limitBytes) {
    double fittingCount = 0;
    // At this count, the stratum with the highest priority gets one sample.
    double low = 1.0 / (USER_PRIORITY * ATTEMPT_PRIORITY);
    double high = (double) limitBytes;
    while (high > low * SEARCH_TOLERANCE) {
      double middle = Math.sqrt(low * high);
      if (measureSample(populations, middle, limitBytes) <= limitBytes) {
        fittingCount = middle;
        low = middle;
      } else {
        high = middle;
      }
    }
    return fittingCount;
  }

  /**
   * Returns the estimated size of the result, or any value above {@code limitBytes} if it exceeds
   * that.
   */
  private static long measureSample(
      List<Population> populations, double sampleCount, long limitBytes) {
    StackInterner interner = new StackInterner();
    long rowBytes = 0;
    for (Population population : populations) {
      rowBytes += TABLE_BYTES;
      int[] hits = population.draw(sampleCount, population.searchOffset);
      for (int row = 0; row < hits.length; row++) {
        if (hits[row] != 0) {
          rowBytes += ROW_BYTES;
          interner.intern(population.table.getStack(row));
        }
      }
      if (rowBytes + interner.estimateBytes() > limitBytes) {
        break;
      }
    }
    return rowBytes + interner.estimateBytes();
  }

  /** The rows of one table, ordered for systematic sampling. */
  private static final class Population {
    final WeightedStacks table;

    /** The sampling interval at a sample count of 1, in the metric's unit. */
    private final double baseInterval;

    /** The offset for {@link #draw} during the search for the sample count. */
    final double searchOffset;

    /** Row indexes. A method's rows are adjacent, so its self amount is off by under 1 interval. */
    private final int[] order;

    Population(WeightedStacks table, double baseInterval, double searchOffset) {
      this.table = table;
      this.baseInterval = baseInterval;
      this.searchOffset = searchOffset;
      order =
          IntStream.range(0, table.size())
              .boxed()
              .sorted((a, b) -> compareLeafFirst(table.getStack(a), table.getStack(b)))
              .mapToInt(Integer::intValue)
              .toArray();
    }

    /**
     * For each row, how many samples fall on it, or {@link #UNCHANGED}.
     *
     * @param offset the position of the first sample, as a fraction of the interval in [0, 1)
     */
    int[] draw(double sampleCount, double offset) {
      double interval = baseInterval / sampleCount;
      int[] hits = new int[order.length];
      long lowWeightAmount = 0;
      int lowWeightRowCount = 0;
      for (int row = 0; row < hits.length; row++) {
        if (table.getAmount(row) >= interval) {
          hits[row] = UNCHANGED;
        } else {
          lowWeightAmount += table.getAmount(row);
          lowWeightRowCount++;
        }
      }
      long drawCount = Math.max(1, Math.round(lowWeightAmount / interval));
      if (drawCount >= lowWeightRowCount) {
        Arrays.fill(hits, UNCHANGED);
        return hits;
      }
      long cumulativeAmount = 0;
      int drawn = 0;
      int lastLowWeightRow = 0;
      for (int row : order) {
        if (hits[row] != UNCHANGED) {
          cumulativeAmount += table.getAmount(row);
          while (drawn < drawCount
              && (drawn + offset) * lowWeightAmount / drawCount < cumulativeAmount) {
            hits[row]++;
            drawn++;
          }
          lastLowWeightRow = row;
        }
      }
      // If all low-weight rows have an amount of 0, their counts still need a row.
      hits[lastLowWeightRow] += (int) (drawCount - drawn);
      return hits;
    }

    WeightedStacks resample(double sampleCount, double offset) {
      int[] hits = draw(sampleCount, offset);
      double lowWeightAmount = 0;
      double lowWeightCount = 0;
      double hitSum = 0;
      double estimatedCountSum = 0;
      for (int row = 0; row < hits.length; row++) {
        if (hits[row] != UNCHANGED) {
          lowWeightAmount += (double) table.getAmount(row);
          lowWeightCount += (double) table.getCount(row);
          hitSum += hits[row];
          estimatedCountSum += hits[row] * getCountPerAmount(row);
        }
      }
      WeightedStacks.Builder result = new WeightedStacks.Builder();
      for (int row = 0; row < hits.length; row++) {
        CallStack stack = table.getStack(row);
        if (hits[row] == UNCHANGED) {
          result.add(stack, (double) table.getAmount(row), (double) table.getCount(row));
        } else if (hits[row] > 0) {
          double amountFraction = hits[row] / hitSum;
          // Keeps the ratios between rows' mean wait durations, or mean object sizes.
          double countFraction =
              estimatedCountSum > 0
                  ? hits[row] * getCountPerAmount(row) / estimatedCountSum
                  : amountFraction;
          result.add(stack, lowWeightAmount * amountFraction, lowWeightCount * countFraction);
        }
      }
      return result.build(table.startMillis, table.endMillis, table.labels, table.metric);
    }

    private double getCountPerAmount(int row) {
      return (double) table.getCount(row) / (double) Math.max(1, table.getAmount(row));
    }

    /** Compares the hash codes of the frames, which group equal frames faster than their text. */
    @SuppressWarnings("ReferenceEquality") // Interned stacks share their common callers.
    private static int compareLeafFirst(CallStack first, CallStack second) {
      CallStack a = first;
      CallStack b = second;
      while (a != b && !a.isEmpty() && !b.isEmpty()) {
        if (a.frame.hashCode() != b.frame.hashCode()) {
          return Integer.compare(a.frame.hashCode(), b.frame.hashCode());
        }
        a = a.getCaller();
        b = b.getCaller();
      }
      return Integer.compare(a.depth, b.depth);
    }
  }
}
