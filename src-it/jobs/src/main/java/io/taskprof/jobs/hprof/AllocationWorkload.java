package io.taskprof.jobs.hprof;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Allocates and retains known amounts, each in a separate method. The sizes are those of a 64-bit
 * JVM with compressed references.
 */
public final class AllocationWorkload {
  public static final int SORT_BUFFER_BYTES = 100 << 20;
  public static final int ROUND_COUNT = 60_000;

  /** The bytes that each method allocates in a round. */
  public static final int GARBAGE_BYTES = 10 * 1_024;

  public static final int BLOCK_BYTES = 1_024;
  public static final int ROW_BYTES = 4 * 1_024;
  public static final int NODE_BYTES = 32 * 24;

  /**
   * One in this many rows is retained. JFR tracks about 25 rows, and one of them must survive for
   * the live bytes to have an allocation site.
   */
  public static final int ROWS_PER_RETAINED_ROW = 3;

  private static final int ARRAY_HEADER_BYTES = 16;
  private static final List<Object> RETAINED = new ArrayList<>(2 * ROUND_COUNT);

  static volatile Object sink;
  private static Node nodes;

  private AllocationWorkload() {}

  public static void main(String[] args) {
    byte[] buffer = allocateSortBuffer();
    allocateAndRelease();
    // JFR samples at regular byte offsets, so with a fixed order it could miss one method.
    Random random = new Random(1);
    for (int round = 0; round < ROUND_COUNT; round++) {
      int firstIndex = random.nextInt(4);
      for (int i = 0; i < 4; i++) {
        allocate((firstIndex + i) % 4, round);
      }
      buffer[round]++;
    }
    System.out.println(RETAINED.size() + " retained, " + nodes.next.value + buffer[0]);
  }

  private static void allocate(int methodIndex, int round) {
    if (methodIndex == 0) {
      allocateGarbage();
    } else if (methodIndex == 1) {
      allocateBlock();
    } else if (methodIndex == 2) {
      allocateRow(round);
    } else {
      allocateNodes();
    }
  }

  private static byte[] allocateSortBuffer() {
    return new byte[SORT_BUFFER_BYTES];
  }

  private static void allocateAndRelease() {
    sink = new byte[30 << 20];
    sink = null;
    System.gc();
  }

  private static void allocateGarbage() {
    for (int i = 0; i < 10; i++) {
      sink = new byte[GARBAGE_BYTES / 10 - ARRAY_HEADER_BYTES];
    }
  }

  private static void allocateBlock() {
    RETAINED.add(new byte[BLOCK_BYTES - ARRAY_HEADER_BYTES]);
  }

  private static void allocateRow(int round) {
    sink = new long[(ROW_BYTES - ARRAY_HEADER_BYTES) / 8];
    if (round % ROWS_PER_RETAINED_ROW == 0) {
      RETAINED.add(sink);
    }
  }

  private static void allocateNodes() {
    for (int i = 0; i < 32; i++) {
      nodes = new Node(nodes, i);
    }
  }

  private static final class Node {
    final Node next;
    final long value;

    Node(Node next, long value) {
      this.next = next;
      this.value = value;
    }
  }
}
