package io.taskprof.agent.jfr.parser;

import java.util.ArrayList;
import java.util.List;

/** The binary layout of the values of one type. */
final class JfrType {
  /** Exceeded only by a type that contains itself. The JDK's types nest 3 deep. */
  private static final int MAX_NESTING_DEPTH = 16;

  static final class Field {
    final String name;
    final JfrType type;
    final boolean inPool;
    final boolean isArray;

    Field(String name, JfrType type, boolean inPool, boolean isArray) {
      this.name = name;
      this.type = type;
      this.inPool = inPool;
      this.isArray = isArray;
    }

    void skipValue(JfrInput input) {
      skipValue(input, 0);
    }

    private void skipValue(JfrInput input, int depth) {
      int count = isArray ? input.readCount() : 1;
      if (inPool) {
        input.skipVarLongs(count);
      } else if (type.varLongCount > 0) {
        input.skipVarLongs(count * (long) type.varLongCount);
      } else {
        for (int i = 0; i < count; i++) {
          type.skipValue(input, depth + 1);
        }
      }
    }
  }

  final long id;
  final List<Field> fields = new ArrayList<>();
  String name = "";
  boolean isString;

  /** The size of a value if it is not varint-encoded, else 0. */
  int fixedBytes;

  /** The number of varints in a value if it consists only of varints, else 0. */
  private int varLongCount;

  JfrType(long id) {
    this.id = id;
  }

  /** Call once the name and the fields are known. */
  void finishDeclaration(String name) {
    this.name = name;
    isString = name.equals("java.lang.String");
    fixedBytes =
        name.equals("boolean") || name.equals("byte")
            ? 1
            : name.equals("float") ? 4 : name.equals("double") ? 8 : 0;
    if (name.equals("long") || name.equals("int") || name.equals("short") || name.equals("char")) {
      varLongCount = 1;
    } else if (name.equals("jdk.types.StackFrame")) {
      varLongCount = fields.size();
    }
  }

  /** Advances by at least one byte or throws, so the input's size bounds the time of any loop. */
  void skipValue(JfrInput input) {
    skipValue(input, 0);
  }

  private void skipValue(JfrInput input, int depth) {
    if (varLongCount > 0) {
      input.skipVarLongs(varLongCount);
    } else if (isString) {
      input.skipString();
    } else if (fixedBytes > 0) {
      input.skipBytes(fixedBytes);
    } else if (fields.isEmpty()) {
      throw RecordingFormatException.ofCorruption("the metadata has no fields for type id " + id);
    } else if (depth > MAX_NESTING_DEPTH) {
      throw RecordingFormatException.ofCorruption(
          "type id " + id + " is nested more than " + MAX_NESTING_DEPTH + " deep");
    } else {
      for (int i = 0; i < fields.size(); i++) {
        fields.get(i).skipValue(input, depth);
      }
    }
  }
}
