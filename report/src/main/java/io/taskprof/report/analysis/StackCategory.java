package io.taskprof.report.analysis;

import io.taskprof.profile.CallStack;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * Classifies a stack by its frames. A stack is in each category that one of its frames has, unless
 * it also has a frame of {@link #CLASS_LOADING}, or of a category that overrides that category.
 */
public enum StackCategory {
  /** Start-up cost, including the I/O, locking and deserialization that it involves. */
  CLASS_LOADING(
      "java.lang.ClassLoader.loadClass java.lang.Class.forName0 java.lang.ClassLoader.defineClass"
          + " java.lang.invoke.MethodHandleNatives"),
  PROCESS(
      "java.lang.ProcessBuilder java.lang.ProcessImpl java.lang.UNIXProcess"
          + " org.apache.hadoop.util.Shell.runCommand"),
  /** The work for each file of a Spark SQL scan, before its first row is read. */
  FILE_OPEN(
      "org.apache.spark.sql.execution.datasources.FileScanRDD$$anon$1"
          + ".org$apache$spark$sql$execution$datasources$FileScanRDD$$anon$$readCurrentFile"),
  /** Only the work that a spill adds. The sort that precedes it is needed without a spill too. */
  SPILL(
      "org.apache.hadoop.mapred.MapTask$MapOutputBuffer.mergeParts"
          + " org.apache.hadoop.mapreduce.task.reduce.MergeManagerImpl$OnDiskMerger"
          + " org.apache.spark.util.collection.ExternalSorter.org$apache$spark$util$collection$ExternalSorter$$spillMemoryIteratorToDisk"
          + " org.apache.spark.util.collection.ExternalAppendOnlyMap.spill"
          + " org.apache.spark.util.collection.ExternalSorter$SpillReader"
          + " org.apache.spark.util.collection.ExternalAppendOnlyMap$DiskMapIterator"
          + " org.apache.spark.util.collection.unsafe.sort.UnsafeSorterSpillWriter"
          + " org.apache.spark.util.collection.unsafe.sort.UnsafeSorterSpillReader"
          + " org.apache.spark.shuffle.sort.UnsafeShuffleWriter.mergeSpills"),
  IO(
      "java.io.FileInputStream java.io.FileOutputStream java.io.RandomAccessFile"
          + " java.io.FileDescriptor.sync sun.nio.ch.FileChannelImpl sun.nio.ch.IOUtil.read"
          + " sun.nio.ch.IOUtil.write java.net.SocketInputStream java.net.SocketOutputStream"
          + " java.net.Socket$SocketInputStream java.net.Socket$SocketOutputStream"
          + " java.net.Socket.connect sun.nio.ch.SocketAdaptor$SocketInputStream"
          + " sun.nio.ch.SocketChannelImpl.read sun.nio.ch.SocketChannelImpl.write"
          + " org.apache.hadoop.net.SocketIOWithTimeout org.apache.hadoop.hdfs.DataStreamer",
      PROCESS,
      SPILL),
  POLL(
      "sun.nio.ch.SelectorImpl sun.nio.ch.EPoll sun.nio.ch.EPollArrayWrapper"
          + " sun.nio.ch.EPollSelectorImpl sun.nio.ch.Net.poll java.lang.Thread.yield"
          + " java.lang.Thread.yield0 java.lang.Thread.onSpinWait",
      PROCESS,
      SPILL,
      IO),
  CLOCK("java.lang.System.nanoTime java.lang.System.currentTimeMillis java.time.Instant.now"),
  /** The codecs that can be slow. LZ4, Snappy and the decompression of gzip and zstd are not. */
  COMPRESSION(
      "java.util.zip.Deflater org.apache.hadoop.io.compress.zlib.ZlibCompressor"
          + " org.apache.hadoop.io.compress.bzip2.Bzip2Compressor"
          + " org.apache.hadoop.io.compress.bzip2.Bzip2Decompressor"
          + " org.apache.hadoop.io.compress.bzip2.CBZip2OutputStream"
          + " org.apache.hadoop.io.compress.bzip2.CBZip2InputStream"
          + " org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream"
          + " org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream"
          + " org.apache.hadoop.io.compress.zstd.ZStandardCompressor"
          + " com.github.luben.zstd.ZstdOutputStream com.github.luben.zstd.ZstdCompressCtx"
          + " com.github.luben.zstd.ZstdOutputStreamNoFinalizer"
          + " com.github.luben.zstd.ZstdDirectBufferCompressingStream"
          + " com.github.luben.zstd.ZstdDirectBufferCompressingStreamNoFinalizer",
      IO),
  LOGGING(
      "java.util.logging.Logger org.apache.log4j.Category org.apache.log4j.Logger"
          + " org.apache.logging.log4j.spi.AbstractLogger org.apache.logging.log4j.core.Logger"
          + " ch.qos.logback.classic.Logger java.io.PrintStream.print java.io.PrintStream.println"
          + " java.io.PrintStream.printf java.io.PrintStream.format",
      COMPRESSION),
  /** Loggers create a throwable to find their caller. */
  EXCEPTION("java.lang.Throwable", LOGGING),
  SERIALIZATION(
      "java.io.ObjectOutputStream java.io.ObjectInputStream com.esotericsoftware.kryo.Kryo"
          + " net.razorvine.pickle.Pickler net.razorvine.pickle.Unpickler",
      PROCESS,
      SPILL,
      IO,
      POLL,
      CLOCK,
      COMPRESSION,
      LOGGING,
      EXCEPTION),
  UNSAMPLED(CallStack.UNSAMPLED),
  /** Every stack that is not in {@link #CLASS_LOADING}. */
  ANY("");

  /** For each name, a bit set of categories, indexed by their ordinals. */
  private static final Map<String, Integer> MASKS_BY_NAME = new HashMap<>();

  static {
    for (StackCategory category : values()) {
      for (String name : category.names.split(" ", -1)) {
        MASKS_BY_NAME.put(name, MASKS_BY_NAME.getOrDefault(name, 0) | category.getBit());
      }
    }
  }

  /** Qualified method and class names, separated by spaces. */
  private final String names;

  private final int overridingMask;

  StackCategory(String names, StackCategory... overridingCategories) {
    this.names = names;
    // Bit 0 is CLASS_LOADING.
    int mask = ordinal() == 0 ? 0 : 1;
    for (StackCategory category : overridingCategories) {
      mask |= category.getBit();
    }
    overridingMask = mask;
  }

  /**
   * Returns the categories of all frames of {@code stack}, for {@link #matches}. Stores the result
   * for each node in {@code cache}, because stacks share their callers.
   */
  public static int computeMask(CallStack stack, IdentityHashMap<CallStack, Integer> cache) {
    Integer mask = stack.isEmpty() ? Integer.valueOf(ANY.getBit()) : cache.get(stack);
    if (mask == null) {
      mask = computeMask(stack.getCaller(), cache) | getFrameMask(stack.frame);
      cache.put(stack, mask);
    }
    return mask;
  }

  /** Returns whether a stack whose {@link #computeMask} is {@code mask} is in this category. */
  public boolean matches(int mask) {
    return (mask & getBit()) != 0 && (mask & overridingMask) == 0;
  }

  /** Returns whether {@code frame} is one of this category's methods, or in one of its classes. */
  public boolean hasFrame(String frame) {
    return (getFrameMask(frame) & getBit()) != 0;
  }

  private int getBit() {
    return 1 << ordinal();
  }

  private static int getFrameMask(String frame) {
    String className = frame.substring(0, Math.max(0, frame.lastIndexOf('.')));
    return MASKS_BY_NAME.getOrDefault(frame, 0) | MASKS_BY_NAME.getOrDefault(className, 0);
  }
}
