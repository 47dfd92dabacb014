package io.taskprof.agent.jfr.parser;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.StackInterner;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts the stack traces in a chunk's constant pool, and caches the results. */
public final class JfrStackTraceResolver {
  /** The descriptors that async-profiler gives to frames that are not Java methods. */
  private static final String NON_JAVA_DESCRIPTOR = "()L;";

  private static final String KERNEL_DESCRIPTOR = "(Lk;)L;";

  /** Bounds the heap usage if many methods share one long symbol. */
  private static final int MAX_NAME_CHARS_PER_BYTE = 32;

  private static final int MAX_ARRAY_DIMENSIONS = 255;

  private static final class Method {
    String name = "[unknown method]";
    boolean isJava = true;
    boolean isKernel;
    boolean isNative;
    boolean isHidden;
  }

  private final StackInterner interner = new StackInterner();
  private final Map<Integer, CallStack> stacksByOffset = new HashMap<>();
  private final Map<Long, Method> methodsByKey = new HashMap<>();
  private final Map<Integer, String> classNamesByOffset = new HashMap<>();

  /** By offset, and only for the traces whose innermost frame is not a Java method. */
  private final Map<Integer, CallStack> javaStacks = new HashMap<>();

  private final Set<Integer> kernelTraceOffsets = new HashSet<>();
  private final Map<Long, String> frameTypesByKey = new HashMap<>();
  private long nameCharCount;

  /** The prefixes of the last converted stack, by depth. The next stack usually shares most. */
  private CallStack[] lastPath = new CallStack[64];

  /**
   * Returns the {@code stackTrace} of {@code event} with normalised frame names; empty if absent.
   *
   * @param lineCount how many innermost frames keep their line numbers; the same in each call
   */
  public CallStack getStack(JfrRecord event, int lineCount) {
    JfrRecord trace = event.getRecord("stackTrace");
    if (trace == null) {
      return CallStack.EMPTY;
    }
    return stacksByOffset.computeIfAbsent(trace.offset, unused -> convertTrace(trace, lineCount));
  }

  /**
   * Like {@link #getStack}, without the C, C++ and kernel frames that async-profiler records above
   * the innermost Java frame; empty if there is no Java frame.
   */
  public CallStack getJavaStack(JfrRecord event, int lineCount) {
    CallStack stack = getStack(event, lineCount);
    JfrRecord trace = event.getRecord("stackTrace");
    return trace == null ? stack : javaStacks.getOrDefault(trace.offset, stack);
  }

  /** Whether the innermost frame is a kernel function. Call after {@link #getStack}. */
  public boolean isKernelStack(JfrRecord event) {
    JfrRecord trace = event.getRecord("stackTrace");
    return trace != null && kernelTraceOffsets.contains(trace.offset);
  }

  /**
   * Returns {@code stack} with the class in {@code field} of {@code record} as innermost frame, if
   * it has one.
   */
  public CallStack pushClass(CallStack stack, JfrRecord record, String field) {
    JfrRecord type = record.getRecord(field);
    return type == null ? stack : interner.push(stack, getClassName(type), 0);
  }

  /** Whether the interpreter ran the innermost frame of the {@code stackTrace} of {@code event}. */
  public boolean isInterpreted(JfrRecord event) {
    JfrRecord trace = event.getRecord("stackTrace");
    // A biased sample is taken at the next safepoint, often in the caller of the compiled method.
    if (trace == null || event.getLong("biased") != 0) {
      return false;
    }
    JfrInput input = trace.createInput();
    JfrType.Field frames = trace.seekField("frames", input);
    if (frames == null || !frames.isArray || input.readCount() == 0) {
      return false;
    }
    JfrRecord frame = new JfrRecord(trace.chunk, frames.type, input.position);
    return frameTypesByKey
        .computeIfAbsent(frame.getLong("type"), unused -> frame.getTextPrefix("type"))
        .equals("Interpreted");
  }

  /** Returns a stack whose only frame is the {@code method} of {@code event}. */
  CallStack getMethodStack(JfrRecord event) {
    Method method =
        methodsByKey.computeIfAbsent(
            event.getLong("method"), unused -> readMethod(event.getRecord("method")));
    return interner.push(CallStack.EMPTY, method.name, 0);
  }

  /** Returns an empty string if {@code type} is null. */
  String getClassName(@Nullable JfrRecord type) {
    if (type == null) {
      return "";
    }
    return classNamesByOffset.computeIfAbsent(
        type.offset, unused -> FrameNames.normalizeClassName(readClassName(type)));
  }

  /** Omits the frames that the JVM hides from stack traces, such as those of lambda proxies. */
  private CallStack convertTrace(JfrRecord trace, int lineCount) {
    JfrInput input = trace.createInput();
    JfrType.Field frames = trace.seekField("frames", input);
    if (frames == null || !frames.isArray || frames.type.fields.size() < 2) {
      throw RecordingFormatException.ofCorruption(
          "type id " + trace.type.id + " has no frame array");
    }
    List<JfrType.Field> frameFields = frames.type.fields;
    int frameCount = input.readCount();
    Method[] frameMethods = new Method[Math.min(frameCount, FrameNames.MAX_DEPTH)];
    int[] lineNumbers = new int[frameMethods.length];
    int depth = 0;
    for (int i = 0; i < frameCount && depth < FrameNames.MAX_DEPTH; i++) {
      // A frame starts with its method and its line.
      long key = input.readVarLong();
      int line = (int) input.readVarLong();
      input.skipVarLongs(frameFields.size() - 2L);
      Method method = methodsByKey.get(key);
      if (method == null) {
        method = readMethod(trace.chunk.findConstant(frameFields.get(0).type, key));
        methodsByKey.put(key, method);
      }
      if (!method.isHidden) {
        lineNumbers[depth] =
            depth >= lineCount ? 0 : method.isNative ? CallStack.NATIVE_LINE : Math.max(0, line);
        frameMethods[depth++] = method;
      }
    }
    boolean truncated = trace.getLong("truncated") != 0 || frameCount > FrameNames.MAX_DEPTH;
    CallStack stack =
        truncated ? pushFrame(CallStack.EMPTY, CallStack.TRUNCATED, 0) : CallStack.EMPTY;
    CallStack javaStack = CallStack.EMPTY;
    for (int i = depth - 1; i >= 0; i--) {
      stack = pushFrame(stack, frameMethods[i].name, lineNumbers[i]);
      javaStack = frameMethods[i].isJava ? stack : javaStack;
    }
    if (depth > 0 && !frameMethods[0].isJava) {
      javaStacks.put(trace.offset, javaStack);
      if (frameMethods[0].isKernel) {
        kernelTraceOffsets.add(trace.offset);
      }
    }
    return stack;
  }

  private Method readMethod(@Nullable JfrRecord value) {
    Method method = new Method();
    if (value == null) {
      return method;
    }
    method.isNative = Modifier.isNative((int) value.getLong("modifiers"));
    method.isHidden = value.getLong("hidden") != 0;
    String name = readName(value, "name");
    String descriptor = method.isNative ? readName(value, "descriptor") : "";
    method.isKernel = descriptor.equals(KERNEL_DESCRIPTOR);
    method.isJava = !method.isKernel && !descriptor.equals(NON_JAVA_DESCRIPTOR);
    JfrRecord type = value.getRecord("type");
    if (!method.isJava) {
      // Its class is the name of a library, or empty.
      method.name = name;
    } else if (type != null) {
      // async-profiler adds the receiver class of a virtual call as a method without a name.
      method.name =
          name.isEmpty() ? getClassName(type) : FrameNames.getFrameName(readClassName(type), name);
    }
    return method;
  }

  @SuppressWarnings("ReferenceEquality") // All stacks are interned.
  private CallStack pushFrame(CallStack caller, String frame, int line) {
    if (caller.depth == lastPath.length) {
      lastPath = Arrays.copyOf(lastPath, 2 * caller.depth);
    }
    CallStack last = lastPath[caller.depth];
    if (last == null
        || last.getCaller() != caller
        || last.line != line
        || !last.frame.equals(frame)) {
      last = interner.push(caller, frame, line);
      lastPath[caller.depth] = last;
    }
    return last;
  }

  /**
   * Brackets remain only in a valid array descriptor, which {@link FrameNames#normalizeClassName}
   * requires.
   */
  private String readClassName(JfrRecord type) {
    String name = readName(type, "name").replace('/', '.');
    boolean isInvalidArray =
        name.startsWith("[")
            && (name.lastIndexOf('[') >= MAX_ARRAY_DIMENSIONS
                || name.contains("[L[")
                || name.endsWith("[L"));
    return isInvalidArray ? name.replace('[', '?') : name;
  }

  private String readName(JfrRecord value, String field) {
    String name = value.getText(field);
    nameCharCount += name.length();
    if (nameCharCount > (long) MAX_NAME_CHARS_PER_BYTE * value.chunk.bytes.length) {
      throw RecordingFormatException.ofCorruption(
          "its method names exceed " + MAX_NAME_CHARS_PER_BYTE + " times its size");
    }
    return name;
  }
}
