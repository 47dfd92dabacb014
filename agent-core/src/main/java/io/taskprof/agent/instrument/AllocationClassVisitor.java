package io.taskprof.agent.instrument;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameNames;
import java.util.HashSet;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodTooLargeException;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Inserts a counter increment after each allocation instruction. */
final class AllocationClassVisitor extends ClassVisitor {
  /** Indexed by the operand of NEWARRAY minus T_BOOLEAN. */
  private static final String PRIMITIVE_DESCRIPTORS = "ZCFDBSIJ";

  private final String className;
  private final @Nullable String superName;
  private final Set<String> skippedMethods;
  private boolean changed;

  private AllocationClassVisitor(
      ClassWriter writer, ClassReader reader, Set<String> skippedMethods) {
    super(Opcodes.ASM9, writer);
    className = reader.getClassName().replace('/', '.');
    superName = reader.getSuperName();
    this.skippedMethods = skippedMethods;
  }

  /**
   * Returns the instrumented class, or null if it is unchanged. A method is skipped if
   * instrumentation would exceed the JIT's or the class file's size limit. Its allocations are then
   * only sampled.
   */
  static byte @Nullable [] instrument(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    Set<String> skippedMethods = new HashSet<>();
    while (true) {
      ClassWriter writer = new ClassWriter(reader, 0);
      AllocationClassVisitor visitor = new AllocationClassVisitor(writer, reader, skippedMethods);
      reader.accept(visitor, 0);
      try {
        byte[] instrumented = writer.toByteArray();
        if (!skippedMethods.addAll(MethodSizes.findNewlyHuge(reader, instrumented))) {
          return visitor.changed ? instrumented : null;
        }
      } catch (MethodTooLargeException e) {
        if (!skippedMethods.add(e.getMethodName() + e.getDescriptor())) {
          throw e;
        }
      }
    }
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, exceptions);
    ShadowStackRegistry.checkThreadIdOverride(superName, name + descriptor);
    // The number of counters is limited, and a class initialiser runs only once.
    return name.equals("<clinit>") || skippedMethods.contains(name + descriptor)
        ? writer
        : new AllocationMethodVisitor(writer, FrameNames.getFrameName(className, name));
  }

  private final class AllocationMethodVisitor extends MethodVisitor {
    private final String method;
    private int line;

    AllocationMethodVisitor(MethodVisitor writer, String method) {
      super(Opcodes.ASM9, writer);
      this.method = method;
    }

    @Override
    public void visitLineNumber(int number, Label start) {
      super.visitLineNumber(number, start);
      line = number;
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      super.visitTypeInsn(opcode, type);
      if (opcode == Opcodes.ANEWARRAY) {
        emitArrayCount(toClassName(type) + "[]");
      } else if (opcode == Opcodes.NEW && !type.endsWith("Exception") && !type.endsWith("Error")) {
        int counter = register(toClassName(type));
        if (counter != MethodRegistry.NONE) {
          BootstrapBridge.emitIncrement(mv, counter);
        }
      }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
      super.visitIntInsn(opcode, operand);
      if (opcode == Opcodes.NEWARRAY) {
        emitArrayCount(
            toClassName("[" + PRIMITIVE_DESCRIPTORS.charAt(operand - Opcodes.T_BOOLEAN)));
      }
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      super.visitMaxs(maxStack + 3, maxLocals);
    }

    private void emitArrayCount(String arrayClass) {
      int counter = register(arrayClass);
      if (counter != MethodRegistry.NONE) {
        super.visitInsn(Opcodes.DUP);
        super.visitInsn(Opcodes.ARRAYLENGTH);
        BootstrapBridge.emitLoad(mv);
        super.visitInsn(Opcodes.SWAP);
        super.visitIntInsn(Opcodes.SIPUSH, AllocationCounters.encodeArrayKey(counter, arrayClass));
        BootstrapBridge.emitCall(mv, "IntBinaryOperator", "applyAsInt", "(II)I");
        super.visitInsn(Opcodes.POP);
      }
    }

    private int register(String type) {
      int counter = AllocationCounters.register(CallStack.EMPTY.push(method, line).push(type));
      changed |= counter != MethodRegistry.NONE;
      return counter;
    }
  }

  private static String toClassName(String internalName) {
    return FrameNames.normalizeClassName(internalName.replace('/', '.'));
  }
}
