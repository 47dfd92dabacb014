package io.taskprof.agent.jvm.patch;

import io.taskprof.agent.support.ProfilerThread;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.Arrays;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@code Arrays.sort} skip {@code java.util.Arrays.useLegacyMergeSort} on the threads of
 * taskprof and JFR. The JDK reads that property once, at the first sort of objects. A task that
 * sets it in {@code main} has an inconsistent comparator, and fails if the setting comes too late.
 */
final class SortPatch extends MethodVisitor {
  private static final String FLAG_HOLDER = "java/util/Arrays$LegacyMergeSort";
  private static final String[] THREAD_NAME_PREFIXES = {ProfilerThread.NAME_PREFIX, "JFR "};

  /** The name of the field or its accessor, between the read of the flag and the branch on it. */
  private @Nullable String deferredMember;

  private boolean isAccessor;

  private SortPatch(MethodVisitor writer) {
    super(Opcodes.ASM9, writer);
  }

  static void apply(Instrumentation instrumentation)
      throws IOException, ClassNotFoundException, UnmodifiableClassException {
    new ClassPatch() {
      @Override
      protected MethodVisitor patchMethod(String methodName, MethodVisitor writer) {
        return methodName.equals("sort") ? new SortPatch(writer) : writer;
      }
    }.redefineClass(instrumentation, Arrays.class);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    if (owner.equals(FLAG_HOLDER)) {
      deferredMember = name;
    } else {
      super.visitFieldInsn(opcode, owner, name, descriptor);
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    if (owner.equals(FLAG_HOLDER)) {
      deferredMember = name;
      isAccessor = true;
    } else {
      super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
    }
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    if (deferredMember != null) {
      if (opcode != Opcodes.IFEQ) {
        throw new IllegalStateException("expected IFEQ after the flag, but found opcode " + opcode);
      }
      for (String prefix : THREAD_NAME_PREFIXES) {
        jumpIfThreadNameStartsWith(prefix, target);
      }
      if (isAccessor) {
        super.visitMethodInsn(Opcodes.INVOKESTATIC, FLAG_HOLDER, deferredMember, "()Z", false);
      } else {
        super.visitFieldInsn(Opcodes.GETSTATIC, FLAG_HOLDER, deferredMember, "Z");
      }
      deferredMember = null;
    }
    super.visitJumpInsn(opcode, target);
  }

  private void jumpIfThreadNameStartsWith(String prefix, Label target) {
    String thread = "java/lang/Thread";
    super.visitMethodInsn(
        Opcodes.INVOKESTATIC, thread, "currentThread", "()L" + thread + ";", false);
    super.visitMethodInsn(Opcodes.INVOKEVIRTUAL, thread, "getName", "()Ljava/lang/String;", false);
    super.visitLdcInsn(prefix);
    super.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL, "java/lang/String", "startsWith", "(Ljava/lang/String;)Z", false);
    super.visitJumpInsn(Opcodes.IFNE, target);
  }
}
