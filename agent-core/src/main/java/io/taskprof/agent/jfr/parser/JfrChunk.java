package io.taskprof.agent.jfr.parser;

import static io.taskprof.agent.jfr.parser.RecordingFormatException.requireInRange;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One self-contained part of a recording. Not thread-safe. */
public final class JfrChunk {
  private static final long CHECKPOINT_TYPE_ID = 1;

  /** The offset after this chunk, where the next may start. */
  public final int endOffset;

  public final JfrChunkHeader header;
  public final JfrMetadata metadata;
  public final JfrStackTraceResolver stacks = new JfrStackTraceResolver();
  final byte[] bytes;
  final Set<Integer> pooledStringOffsets = new HashSet<>();

  /** The constants for which {@link JfrRedactor#isNamedByJob} holds, duplicate keys included. */
  final List<JfrRecord> namedConstants = new ArrayList<>();

  private final double nanosPerTick;
  private final int firstEventOffset;
  private final Map<JfrType, Map<Long, Integer>> pools = new HashMap<>();

  /**
   * @param previous the metadata of an earlier chunk, which is reused if it is identical
   * @throws RecordingFormatException if the header, the metadata or a constant pool is unreadable
   */
  public JfrChunk(byte[] bytes, int startOffset, @Nullable JfrMetadata previous) {
    this.bytes = bytes;
    header = new JfrChunkHeader(bytes, startOffset, (long) bytes.length - startOffset);
    endOffset = startOffset + header.chunkBytes;
    nanosPerTick = 1e9 / header.ticksPerSecond;
    firstEventOffset = startOffset + JfrChunkHeader.SIZE_BYTES;
    metadata =
        JfrMetadata.read(
            new JfrInput(bytes, startOffset + header.metadataOffset, endOffset), previous);
    indexPools(startOffset + header.lastCheckpointOffset);
  }

  /** Visits the events in file order, which is not time order. */
  public void forEachEvent(Consumer<JfrRecord> action) {
    for (int offset = firstEventOffset; offset < endOffset; ) {
      JfrInput input = new JfrInput(bytes, offset, endOffset);
      offset = input.enterEvent();
      long typeId = input.readVarLong();
      JfrType type = typeId > CHECKPOINT_TYPE_ID ? metadata.findType(typeId) : null;
      if (type != null) {
        action.accept(new JfrRecord(this, type, input.position, offset));
      }
    }
  }

  /** Converts an event's {@code startTime} to the time since the chunk's start; may be negative. */
  public long toElapsedNanos(long ticks) {
    return toNanos(ticks - header.startTicks);
  }

  /** Converts an event's {@code duration}. */
  public long toNanos(long ticks) {
    return (long) (ticks * nanosPerTick);
  }

  @Nullable JfrRecord findConstant(JfrType type, long key) {
    Map<Long, Integer> pool = pools.get(type);
    Integer offset = pool == null ? null : pool.get(key);
    return offset == null ? null : new JfrRecord(this, type, offset);
  }

  /**
   * Indexes the constant pools, which are in a backward-linked list of checkpoint events. Each
   * checkpoint must end before its successor starts, so no byte is read twice and the list has no
   * cycle.
   */
  private void indexPools(int lastCheckpoint) {
    int offset = lastCheckpoint;
    int limit = endOffset;
    long delta;
    do {
      JfrInput input = new JfrInput(bytes, offset, limit);
      input.enterEvent();
      if (input.readVarLong() != CHECKPOINT_TYPE_ID) {
        throw RecordingFormatException.ofCorruption("expected a checkpoint at offset " + offset);
      }
      input.skipVarLongs(2);
      delta = input.readVarLong();
      requireInRange("checkpoint delta", delta, (long) firstEventOffset - offset, 1);
      limit = offset;
      offset += (int) delta;
      input.skipBytes(1);
      for (int typeCount = input.readCount(); typeCount > 0; typeCount--) {
        JfrType type = metadata.getOrAddType(input.readVarLong());
        Map<Long, Integer> pool = pools.computeIfAbsent(type, unused -> new HashMap<>());
        boolean isNamedByJob = JfrRedactor.isNamedByJob(type);
        for (int count = input.readCount(); count > 0; count--) {
          pool.put(input.readVarLong(), input.position);
          if (type.isString) {
            pooledStringOffsets.add(input.position);
          } else if (isNamedByJob) {
            namedConstants.add(new JfrRecord(this, type, input.position));
          }
          type.skipValue(input);
        }
      }
    } while (delta < 0);
  }
}
