package io.taskprof.agent.jvm.patch;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/** Changes methods of one JDK class. Stack map frames and sizes are not recomputed. Single use. */
public abstract class ClassPatch extends ClassVisitor {
  protected ClassPatch() {
    super(Opcodes.ASM9);
  }

  /** Returns a visitor that writes the patched code to {@code writer}, or {@code writer} itself. */
  protected abstract MethodVisitor patchMethod(String methodName, MethodVisitor writer);

  public final byte[] patchClass(ClassReader reader) {
    ClassWriter writer = new ClassWriter(reader, 0);
    cv = writer;
    reader.accept(this, 0);
    return writer.toByteArray();
  }

  /** Applies the patch to {@code type}, which is already loaded. */
  public final void redefineClass(Instrumentation instrumentation, Class<?> type)
      throws IOException, ClassNotFoundException, UnmodifiableClassException {
    try (InputStream in = type.getResourceAsStream(type.getSimpleName() + ".class")) {
      instrumentation.redefineClasses(new ClassDefinition(type, patchClass(new ClassReader(in))));
    }
  }

  @Override
  public final MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    return patchMethod(name, super.visitMethod(access, name, descriptor, signature, exceptions));
  }
}
