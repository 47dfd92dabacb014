package io.taskprof.agent.counters.memory;

import io.taskprof.agent.jvm.HeapMetrics;
import io.taskprof.agent.jvm.VmOptions;
import io.taskprof.agent.support.ProcReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Measures how much of the heap is resident, from a sample of its pages in {@code
 * /proc/self/pagemap}. The cost does not depend on the heap's size, whereas {@code smaps} walks
 * every page table while it holds the process's mmap lock.
 */
final class HeapPageSampler {
  private static final int MAX_SAMPLES = 2048;
  private static final long MIN_STRIDE_BYTES = 1 << 20;
  private static final int MAX_SEARCHES = 5;
  private static final int AT_PAGESZ = 6;

  /** Its multiples are spread evenly, so samples do not coincide with the starts of GC regions. */
  private static final double GOLDEN_RATIO = 0.6180339887498949;

  private final long reservedBytes = VmOptions.getLong("MaxHeapSize");

  /** The bytes that one sample stands for. */
  final long strideBytes = Math.max(MIN_STRIDE_BYTES, reservedBytes / MAX_SAMPLES);

  private final long pageBytes = readPageBytes();
  private long startAddress = -1;
  private int searchCount;

  /** Returns -1 if the heap's address or its pages cannot be read. */
  long measureResidentBytes() {
    // A search fails if the heap is resized during it.
    if (startAddress < 0 && reservedBytes > 0 && pageBytes > 0 && searchCount < MAX_SEARCHES) {
      searchCount++;
      String maps = new ProcReader().readText("/proc/self/maps");
      if (maps != null) {
        startAddress =
            HeapAddressRange.findStart(maps, reservedBytes, HeapMetrics.getMappedHeapBytes());
      }
    }
    if (startAddress < 0) {
      return -1;
    }
    byte[] entry = new byte[Long.BYTES];
    // The page is present if bit 63 of its entry is set.
    int signIndex = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? Long.BYTES - 1 : 0;
    long residentBytes = 0;
    try (RandomAccessFile pagemap = new RandomAccessFile("/proc/self/pagemap", "r")) {
      for (long i = 0; i < reservedBytes / strideBytes; i++) {
        long address = startAddress + (long) ((i + i * GOLDEN_RATIO % 1) * strideBytes);
        pagemap.seek(address / pageBytes * entry.length);
        pagemap.readFully(entry);
        residentBytes += entry[signIndex] < 0 ? strideBytes : 0;
      }
    } catch (IOException unreadable) {
      return -1;
    }
    return residentBytes;
  }

  /** Returns the page size from the auxiliary vector of a 64-bit process, else -1. */
  private static long readPageBytes() {
    byte[] bytes = new byte[1024];
    try (RandomAccessFile file = new RandomAccessFile("/proc/self/auxv", "r")) {
      ByteBuffer vector =
          ByteBuffer.wrap(bytes, 0, Math.max(0, file.read(bytes))).order(ByteOrder.nativeOrder());
      while (vector.remaining() >= 2 * Long.BYTES) {
        long type = vector.getLong();
        long value = vector.getLong();
        if (type == AT_PAGESZ) {
          return value;
        }
      }
      return -1;
    } catch (IOException unreadable) {
      return -1;
    }
  }
}
