package io.taskprof.agent.counters.memory;

import java.util.ArrayList;
import java.util.List;

/** Finds the heap among the process's mappings. No Java API returns its address. */
final class HeapAddressRange {
  /** HotSpot aligns the heap to the bytes that one page of the card table covers. */
  private static final long ALIGNMENT_BYTES = 2 << 20;

  /** Below this address, where a heap with compressed pointers is, nothing adjoins its start. */
  private static final long SHARED_REGION_START = 1L << 40;

  private HeapAddressRange() {}

  /**
   * Returns the aligned address in an anonymous mapping from which {@code reservedBytes} are mapped
   * without a gap, and {@code committedBytes} of them are writable. Returns -1 if there is none.
   *
   * @param maps the content of {@code /proc/self/maps}
   */
  static long findStart(String maps, long reservedBytes, long committedBytes) {
    List<Mapping> mappings = parseMappings(maps);
    for (int index = 0; index < mappings.size(); index++) {
      Mapping first = mappings.get(index);
      // The kernel may have merged the GC's tables, which lie below the heap, with its start.
      long highest = first.start < SHARED_REGION_START ? first.start : first.end - 1;
      for (long start = highest & -ALIGNMENT_BYTES;
          first.isAnonymous && first.isWritable && start >= first.start;
          start -= ALIGNMENT_BYTES) {
        long writableBytes = countWritableBytes(mappings, index, start, start + reservedBytes);
        if (writableBytes >= 0 && Math.abs(writableBytes - committedBytes) < ALIGNMENT_BYTES) {
          return start;
        }
      }
    }
    return -1;
  }

  /** Returns -1 if [start, end), which begins in the mapping {@code firstIndex}, has a gap. */
  private static long countWritableBytes(
      List<Mapping> mappings, int firstIndex, long start, long end) {
    long address = start;
    long writableBytes = 0;
    for (int i = firstIndex; i < mappings.size() && address < end; i++) {
      Mapping mapping = mappings.get(i);
      if (mapping.start > address) {
        break;
      }
      long nextAddress = Math.min(end, mapping.end);
      writableBytes += mapping.isWritable ? nextAddress - address : 0;
      address = nextAddress;
    }
    return address == end ? writableBytes : -1;
  }

  /** Each line starts like {@code c0000000-c4000000 rw-p 00000000 00:00 0}. */
  private static List<Mapping> parseMappings(String maps) {
    List<Mapping> mappings = new ArrayList<>();
    int offset = 0;
    do {
      int dash = maps.indexOf('-', offset);
      int space = maps.indexOf(' ', offset);
      if (dash < 0 || space < dash || space + 2 >= maps.length()) {
        break;
      }
      mappings.add(
          new Mapping(
              Long.parseUnsignedLong(maps.substring(offset, dash), 16),
              Long.parseUnsignedLong(maps.substring(dash + 1, space), 16),
              maps.charAt(space + 2) == 'w',
              maps.startsWith("00:00 ", maps.indexOf(':', space) - 2)));
      offset = maps.indexOf('\n', space) + 1;
    } while (offset > 0);
    return mappings;
  }

  private static final class Mapping {
    final long start;
    final long end;
    final boolean isWritable;
    final boolean isAnonymous;

    Mapping(long start, long end, boolean isWritable, boolean isAnonymous) {
      this.start = start;
      this.end = end;
      this.isWritable = isWritable;
      this.isAnonymous = isAnonymous;
    }
  }
}
