package io.taskprof.agent.instrument;

import io.taskprof.agent.jvm.JdkInternals;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.security.ProtectionDomain;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * The entry point from instrumented code to {@link ShadowStackRegistry}. That code's class loader
 * may not see the agent's jar, or may load a copy of it. The code therefore refers only to JDK
 * interfaces and to a holder class that is added to {@code java.lang}, whose static field has the
 * only instance of this class.
 */
public final class BootstrapBridge
    implements Supplier<ShadowStack>, IntConsumer, IntBinaryOperator {
  private static final String HOLDER_CLASS = "java/lang/TaskprofLanes";
  private static final String FIELD = "supplier";
  private static final String FIELD_TYPE = "Ljava/util/function/Supplier;";

  private static boolean defined;

  @Override
  public ShadowStack get() {
    return ShadowStackRegistry.getCurrent();
  }

  @Override
  public void accept(int counter) {
    ShadowStackRegistry.increment(counter);
  }

  @Override
  public int applyAsInt(int length, int key) {
    AllocationCounters.countArray(length, key);
    return 0;
  }

  /** Emits code that increments {@code counter}. */
  static void emitIncrement(MethodVisitor code, int counter) {
    emitLoad(code);
    code.visitIntInsn(Opcodes.SIPUSH, counter);
    emitCall(code, "IntConsumer", "accept", "(I)V");
  }

  /** Emits a call through an interface of {@code java.util.function}. */
  static void emitCall(MethodVisitor code, String interfaceName, String name, String descriptor) {
    code.visitMethodInsn(
        Opcodes.INVOKEINTERFACE, "java/util/function/" + interfaceName, name, descriptor, true);
  }

  /** Emits code that pushes the bridge. */
  static void emitLoad(MethodVisitor code) {
    code.visitFieldInsn(Opcodes.GETSTATIC, HOLDER_CLASS, FIELD, FIELD_TYPE);
  }

  static synchronized void define(Instrumentation instrumentation)
      throws ReflectiveOperationException {
    if (defined) {
      return;
    }
    ClassWriter holder = new ClassWriter(0);
    holder.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, HOLDER_CLASS, null, "java/lang/Object", null);
    // The JIT treats a static final field as a constant, and omits the type checks.
    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL;
    holder.visitField(access, FIELD, FIELD_TYPE, null, null);
    MethodVisitor init = holder.visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
    String loader = "java/lang/ClassLoader";
    init.visitMethodInsn(
        Opcodes.INVOKESTATIC, loader, "getSystemClassLoader", "()L" + loader + ";", false);
    init.visitLdcInsn(BootstrapBridge.class.getName());
    init.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL, loader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", false);
    init.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL, "java/lang/Class", "newInstance", "()Ljava/lang/Object;", false);
    init.visitFieldInsn(Opcodes.PUTSTATIC, HOLDER_CLASS, FIELD, FIELD_TYPE);
    init.visitInsn(Opcodes.RETURN);
    init.visitMaxs(2, 0);
    Class.forName(defineInJavaLang(holder.toByteArray(), instrumentation).getName());
    defined = true;
  }

  private static Class<?> defineInJavaLang(byte[] bytes, Instrumentation instrumentation)
      throws ReflectiveOperationException {
    if (JdkInternals.getJavaVersion() == 8) {
      Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
      unsafe.setAccessible(true);
      Class<?>[] types = {
        String.class, byte[].class, int.class, int.class, ClassLoader.class, ProtectionDomain.class
      };
      return (Class<?>)
          unsafe
              .getType()
              .getMethod("defineClass", types)
              .invoke(unsafe.get(null), null, bytes, 0, bytes.length, null, null);
    }
    Object lookup = JdkInternals.getPrivateLookup(Object.class, instrumentation);
    return (Class<?>)
        MethodHandles.Lookup.class
            .getMethod("defineClass", byte[].class)
            .invoke(lookup, (Object) bytes);
  }
}
