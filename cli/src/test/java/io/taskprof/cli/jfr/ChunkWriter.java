package io.taskprof.cli.jfr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes a JFR chunk with known content. A tick is 1 ms. A value is a whole number, a float, a
 * string, or an array of values that are written one after the other.
 */
final class ChunkWriter {
  private static final long EPOCH_MILLIS = 1_800_000_000_000L;
  private static final int HEADER_BYTES = 68;

  /**
   * A field is {@code TYPE NAME}; {@code *TYPE} refers to a pool, and {@code TYPE[]} is an array.
   */
  private static final String TYPES =
      """
      long
      float
      java.lang.String
      java.lang.Thread, java.lang.String osName
      java.lang.Class, java.lang.String name
      Method, *java.lang.Class type, *java.lang.String name, java.lang.String descriptor, long modifiers
      jdk.types.StackFrame, *Method method, long lineNumber
      StackTrace, jdk.types.StackFrame[] frames
      jdk.ActiveRecording, long startTime, java.lang.String name, java.lang.String destination
      jdk.ActiveSetting, long startTime, long id, java.lang.String name, java.lang.String value
      jdk.JVMInformation, long startTime, long pid, java.lang.String javaArguments
      jdk.CPUInformation, long startTime, long hwThreads
      jdk.CPULoad, long startTime, float jvmUser, float jvmSystem
      jdk.GCPhasePause, long startTime, long duration
      jdk.ExecutionSample, long startTime, *java.lang.Thread sampledThread, *StackTrace stackTrace, *java.lang.String state
      jdk.ThreadPark, long startTime, long duration, *StackTrace stackTrace, *java.lang.Class parkedClass
      """;

  private final long startMillis;
  private final long durationMillis;
  private final List<String> typeNames = new ArrayList<>();
  private final Map<String, List<String>> fieldsByType = new LinkedHashMap<>();
  private final Map<String, List<Object>> pools = new LinkedHashMap<>();
  private final List<String> metadataStrings = new ArrayList<>();
  private final ByteArrayOutputStream events = new ByteArrayOutputStream();
  private long checkpointDelta;

  ChunkWriter(long startMillis, long durationMillis) {
    this.startMillis = startMillis;
    this.durationMillis = durationMillis;
    TYPES.lines().forEach(this::declareType);
    addEvent("jdk.CPUInformation", startMillis, 4);
  }

  /** Replaces an earlier declaration of the same name. */
  ChunkWriter declareType(String declaration) {
    List<String> parts = List.of(declaration.split(", "));
    fieldsByType.put(parts.getFirst(), parts.subList(1, parts.size()));
    return this;
  }

  ChunkWriter addEvent(String type, Object... values) {
    events.writeBytes(encodeEvent(getTypeId(type), values));
    return this;
  }

  ChunkWriter addSetting(long timeMillis, String type, String name, String value) {
    return addEvent("jdk.ActiveSetting", timeMillis, getTypeId(type), name, value);
  }

  /** Marks the chunk as async-profiler's. Without options it is a later chunk of a recording. */
  ChunkWriter addAsyncProfilerOptions(String... options) {
    addEvent("jdk.ActiveRecording", startMillis, "async-profiler 3.0", "async-profiler.jfr");
    for (String option : options) {
      String[] parts = option.split("=", 2);
      String type =
          parts[0].matches("interval|wall") ? "jdk.ExecutionSample" : "jdk.ActiveRecording";
      addSetting(startMillis, type, parts[0], parts[1]);
    }
    return this;
  }

  /** Adds one sample every 10 ms from {@code firstMillis}. */
  ChunkWriter addSamples(
      long firstMillis, int count, String threadName, String state, String... frames) {
    int thread = addConstant("java.lang.Thread", threadName);
    int trace = addStackTrace(frames);
    int stateKey = addConstant("java.lang.String", state);
    for (int i = 0; i < count; i++) {
      addEvent("jdk.ExecutionSample", firstMillis + 10L * i, thread, trace, stateKey);
    }
    return this;
  }

  /**
   * @param frames innermost first: {@code Class.method}, or the name of a C function
   */
  int addStackTrace(String... frames) {
    Object[] encoded = new Object[frames.length];
    for (int i = 0; i < frames.length; i++) {
      int dot = frames[i].lastIndexOf('.');
      int type = addConstant("java.lang.Class", dot < 0 ? "libc" : frames[i].substring(0, dot));
      int name = addConstant("java.lang.String", frames[i].substring(dot + 1));
      int method =
          dot < 0
              ? addConstant(
                  "Method", type, name, frames[i].startsWith("sys_") ? "(Lk;)L;" : "()L;", 0x100)
              : addConstant("Method", type, name, "()V", 0);
      encoded[i] = new Object[] {method, 1};
    }
    return addConstant("StackTrace", frames.length, encoded);
  }

  /** Returns the constant's key. */
  int addConstant(String type, Object... values) {
    List<Object> interner = addPool(type);
    interner.add(new Object[] {interner.size() + 1, values});
    return interner.size();
  }

  List<Object> addPool(String type) {
    return pools.computeIfAbsent(type, _ -> new ArrayList<>());
  }

  ChunkWriter setCheckpointDelta(long delta) {
    checkpointDelta = delta;
    return this;
  }

  byte[] toBytes() {
    Object[] poolValues =
        pools.entrySet().stream()
            .map(interner ->
                new Object[] {
                  getTypeId(interner.getKey()),
                  interner.getValue().size(),
                  interner.getValue().toArray()
                })
            .toArray();
    byte[] checkpoint = encodeEvent(1, 0, 0, checkpointDelta, 0, pools.size(), poolValues);
    Object[] root =
        createElement(
            "root",
            List.of(),
            fieldsByType.keySet().stream().map(this::createClassElement).toArray());
    byte[] metadata =
        encodeEvent(0, 0, 0, 0, metadataStrings.size(), metadataStrings.toArray(), root);
    int checkpointOffset = HEADER_BYTES + events.size();
    int size = checkpointOffset + checkpoint.length + metadata.length;
    return ByteBuffer.allocate(size)
        .put("FLR\0\0\2\0\0".getBytes(UTF_8))
        .putLong(size)
        .putLong(checkpointOffset)
        .putLong((long) checkpointOffset + checkpoint.length)
        .putLong((EPOCH_MILLIS + startMillis) * 1_000_000)
        .putLong(durationMillis * 1_000_000)
        .putLong(startMillis)
        .putLong(1000)
        .putInt(1)
        .put(events.toByteArray())
        .put(checkpoint)
        .put(metadata)
        .array();
  }

  private Object[] createClassElement(String type) {
    Object[] fields =
        fieldsByType.get(type).stream()
            .map(field -> {
              String[] parts = field.split(" ", 2);
              return createElement(
                  "field",
                  List.of(
                      "name",
                      parts[1],
                      "class",
                      getTypeId(parts[0].replaceAll("[*\\[\\]]", "")),
                      "constantPool",
                      parts[0].startsWith("*"),
                      "dimension",
                      parts[0].endsWith("[]") ? 1 : 0));
            })
            .toArray();
    return createElement("class", List.of("name", type, "id", getTypeId(type)), fields);
  }

  private Object[] createElement(String name, List<Object> keysAndValues, Object... children) {
    return new Object[] {
      getIndex(metadataStrings, name),
      keysAndValues.size() / 2,
      keysAndValues.stream()
          .map(element -> getIndex(metadataStrings, element.toString()))
          .toArray(),
      children.length,
      children
    };
  }

  private int getTypeId(String type) {
    return 2 + getIndex(typeNames, type);
  }

  private static int getIndex(List<String> table, String entry) {
    if (!table.contains(entry)) {
      table.add(entry);
    }
    return table.indexOf(entry);
  }

  /** The size is padded to four bytes, as the JDK does. */
  private static byte[] encodeEvent(Object... values) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(new byte[4]);
    writeValue(out, values);
    byte[] event = out.toByteArray();
    for (int i = 0; i < 4; i++) {
      event[i] = (byte) (((event.length >> (7 * i)) & 0x7F) | (i < 3 ? 0x80 : 0));
    }
    return event;
  }

  private static void writeValue(ByteArrayOutputStream out, Object value) {
    switch (value) {
      case Object[] values -> List.of(values).forEach(element -> writeValue(out, element));
      case Float number -> out.writeBytes(ByteBuffer.allocate(4).putFloat(number).array());
      case String text -> {
        writeValue(out, new Object[] {3, text.getBytes(UTF_8).length});
        out.writeBytes(text.getBytes(UTF_8));
      }
      default -> {
        long rest = ((Number) value).longValue();
        for (int i = 0; i < 8 && rest >>> 7 != 0; i++, rest >>>= 7) {
          out.write((int) rest | 0x80);
        }
        out.write((int) rest);
      }
    }
  }
}
