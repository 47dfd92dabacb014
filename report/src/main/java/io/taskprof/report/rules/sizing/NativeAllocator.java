package io.taskprof.report.rules.sizing;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameOrigin;
import io.taskprof.report.analysis.memory.MemoryPart;
import org.jspecify.annotations.Nullable;

/** An API that allocates memory outside the heap, and how its caller releases that memory. */
enum NativeAllocator {
  DIRECT_BUFFER(
      MemoryPart.DIRECT,
      "in %s, reuse direct buffers instead of allocating and retaining new ones.",
      "java.nio.DirectByteBuffer.<init> java.nio.ByteBuffer.allocateDirect"),
  CLASS_DEFINITION(
      MemoryPart.METASPACE,
      "in %s, define each class once and reuse it: a class is freed only with its class loader.",
      "java.lang.ClassLoader.defineClass java.lang.reflect.Proxy sun.misc.Unsafe.define"
          + " java.lang.invoke.MethodHandles$Lookup.define"),
  ZLIB(
      MemoryPart.OTHER_NATIVE,
      "in %s, close each compression stream, or call end() on each Deflater and Inflater that the code creates itself.",
      "java.util.zip.Deflater.<init> java.util.zip.Inflater.<init>"),
  CODEC(
      MemoryPart.OTHER_NATIVE,
      "in %s, close each compression stream, which frees its native buffers.",
      "com.github.luben.zstd. org.apache.hadoop.io.compress.CodecPool.get"),
  THREAD(
      MemoryPart.OTHER_NATIVE,
      "in %s, reuse one thread pool instead of starting threads that never end.",
      "java.lang.Thread.start"),
  MANUAL(
      MemoryPart.OTHER_NATIVE,
      "in %s, free each block of native memory after its use, or reuse one block.",
      "sun.misc.Unsafe.allocateMemory sun.misc.Unsafe.setMemory jdk.internal.misc.Unsafe.allocateMemory"
          + " jdk.internal.misc.Unsafe.setMemory jdk.internal.foreign.SegmentFactories.alloc"),

  /** Any native method of the job or of its libraries. */
  JNI(
      MemoryPart.OTHER_NATIVE,
      "close or free the native objects that %s creates, after their use.",
      "");

  /** Has one {@code %s}, for the calling method. */
  final String remedyTemplate;

  private final MemoryPart part;

  @SuppressWarnings("ImmutableEnumChecker") // Never modified.
  private final String[] framePrefixes;

  NativeAllocator(MemoryPart part, String remedyTemplate, String framePrefixes) {
    this.part = part;
    this.remedyTemplate = remedyTemplate;
    this.framePrefixes = framePrefixes.isEmpty() ? new String[0] : framePrefixes.split(" ", -1);
  }

  /** Returns the outermost allocator in {@code stack} if it allocates {@code part}, else null. */
  static @Nullable NativeAllocator find(CallStack stack, MemoryPart part) {
    NativeAllocator outermost =
        stack.line == CallStack.NATIVE_LINE && FrameOrigin.of(stack.frame) == FrameOrigin.JOB
            ? JNI
            : null;
    for (CallStack node = stack;
        !node.isEmpty() && FrameOrigin.of(node.frame) != FrameOrigin.JOB;
        node = node.getCaller()) {
      // Reading a class from a jar creates an Inflater, which the JDK releases.
      if (part != MemoryPart.METASPACE && node.frame.equals("java.lang.ClassLoader.loadClass")) {
        return null;
      }
      for (NativeAllocator allocator : values()) {
        for (String prefix : allocator.framePrefixes) {
          outermost = node.frame.startsWith(prefix) ? allocator : outermost;
        }
      }
    }
    return outermost != null && outermost.part == part ? outermost : null;
  }
}
