package io.taskprof.agent.instrument;

import io.taskprof.agent.support.AgentLog;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;

/** Reads the bytecode sizes of methods, which ASM's visitors do not report. */
public final class MethodSizes {
  /** HotSpot's {@code HugeMethodLimit}: the JIT never compiles a method with more bytes. */
  static final int MAX_COMPILED_BYTES = 8000;

  private MethodSizes() {}

  /**
   * Returns the name and descriptor of each method that the JIT compiles in {@code original} and
   * would not compile in {@code instrumented}.
   */
  public static Set<String> findNewlyHuge(ClassReader original, byte[] instrumented) {
    Set<String> methods = new HashSet<>();
    if (instrumented.length > MAX_COMPILED_BYTES) {
      Map<String, Integer> originalSizes = read(original);
      for (Map.Entry<String, Integer> method : read(new ClassReader(instrumented)).entrySet()) {
        if (method.getValue() > MAX_COMPILED_BYTES
            && originalSizes.getOrDefault(method.getKey(), 0) <= MAX_COMPILED_BYTES) {
          methods.add(method.getKey());
          AgentLog.addNote(
              "methods that instrumentation would take over the JIT's limit of 8,000 bytes are not instrumented");
        }
      }
    }
    return methods;
  }

  /** The {@code code_length} of each method that has code, by name and descriptor (JVMS 4.1). */
  static Map<String, Integer> read(ClassReader reader) {
    Map<String, Integer> sizes = new HashMap<>();
    int interfaceCount = reader.readUnsignedShort(reader.header + 6);
    int methodsOffset = readMembers(reader, reader.header + 8 + 2 * interfaceCount, sizes);
    readMembers(reader, methodsOffset, sizes);
    return sizes;
  }

  /** Reads the table of fields or methods at {@code tableOffset}, and returns its end offset. */
  private static int readMembers(ClassReader reader, int tableOffset, Map<String, Integer> sizes) {
    char[] buffer = new char[reader.getMaxStringLength()];
    int offset = tableOffset + 2;
    for (int member = reader.readUnsignedShort(tableOffset); member > 0; member--) {
      String name = reader.readUTF8(offset + 2, buffer) + reader.readUTF8(offset + 4, buffer);
      int attributeCount = reader.readUnsignedShort(offset + 6);
      offset += 8;
      for (int attribute = 0; attribute < attributeCount; attribute++) {
        if (reader.readUTF8(offset, buffer).equals("Code")) {
          sizes.put(name, reader.readInt(offset + 10));
        }
        offset += 6 + reader.readInt(offset + 2);
      }
    }
    return offset;
  }
}
