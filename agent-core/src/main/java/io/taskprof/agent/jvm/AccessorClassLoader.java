package io.taskprof.agent.jvm;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Makes caller-sensitive calls from a generated class in a separate class loader. JDK packages are
 * opened to that loader's unnamed module, because taskprof shares its unnamed module with the task.
 */
final class AccessorClassLoader extends ClassLoader {
  private static final String CLASS_NAME = "io/taskprof/agent/jvm/IsolatedAccessor";

  /** The generated class, which is the only member of its module. */
  static final Class<?> ACCESSOR_CLASS = new AccessorClassLoader().defineAccessorClass();

  private AccessorClassLoader() {
    super(null);
  }

  static void setAccessible(AccessibleObject member) throws ReflectiveOperationException {
    ACCESSOR_CLASS
        .getMethod("setAccessible", AccessibleObject.class, boolean.class)
        .invoke(null, member, true);
  }

  static MethodHandles.Lookup getLookup() throws ReflectiveOperationException {
    return (MethodHandles.Lookup) ACCESSOR_CLASS.getMethod("lookup").invoke(null);
  }

  private Class<?> defineAccessorClass() {
    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, CLASS_NAME, null, "java/lang/Object", null);

    String memberType = "java/lang/reflect/AccessibleObject";
    MethodVisitor code =
        writer.visitMethod(access, "setAccessible", "(L" + memberType + ";Z)V", null, null);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitVarInsn(Opcodes.ILOAD, 1);
    code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, memberType, "setAccessible", "(Z)V", false);
    code.visitInsn(Opcodes.RETURN);
    code.visitMaxs(2, 2);

    String descriptor = "()Ljava/lang/invoke/MethodHandles$Lookup;";
    code = writer.visitMethod(access, "lookup", descriptor, null, null);
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, "java/lang/invoke/MethodHandles", "lookup", descriptor, false);
    code.visitInsn(Opcodes.ARETURN);
    code.visitMaxs(1, 0);

    byte[] classFile = writer.toByteArray();
    return defineClass(
        null, classFile, 0, classFile.length, AccessorClassLoader.class.getProtectionDomain());
  }
}
