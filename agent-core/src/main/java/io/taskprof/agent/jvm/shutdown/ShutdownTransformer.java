package io.taskprof.agent.jvm.shutdown;

import io.taskprof.agent.jvm.patch.ClassPatch;
import io.taskprof.agent.support.AgentLog;
import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.Field;
import java.security.ProtectionDomain;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Makes JDK 8's {@code java.lang.Shutdown.exit} store its status in a private field before it runs
 * the shutdown hooks. Has no effect if that class is already loaded.
 */
final class ShutdownTransformer implements ClassFileTransformer {
  private static final String CLASS_NAME = "java/lang/Shutdown";
  private static final String FIELD_NAME = "exitStatus";

  private volatile boolean hasField;
  private volatile boolean storesStatus;

  /** Returns null if the class was not transformed. Call within {@code Shutdown.exit}. */
  @Nullable Integer readStatus() throws ReflectiveOperationException {
    if (!storesStatus) {
      return null;
    }
    Field field = Class.forName("java.lang.Shutdown").getDeclaredField(FIELD_NAME);
    field.setAccessible(true);
    return field.getInt(null);
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    // A redefinition must have the same fields as the loaded class.
    if (!CLASS_NAME.equals(name) || (redefined != null && !hasField)) {
      return null;
    }
    try {
      StatusStoreInserter inserter = new StatusStoreInserter();
      byte[] transformed = inserter.patchClass(new ClassReader(classFile));
      hasField = true;
      storesStatus = inserter.inserted;
      return transformed;
    } catch (Throwable e) {
      AgentLog.logError("preparing to read the exit status", e);
      return null;
    }
  }

  private static final class StatusStoreInserter extends ClassPatch {
    boolean inserted;

    @Override
    protected MethodVisitor patchMethod(String methodName, MethodVisitor writer) {
      if (!methodName.equals("exit")) {
        return writer;
      }
      return new MethodVisitor(Opcodes.ASM9, writer) {
        @Override
        public void visitMethodInsn(
            int opcode, String owner, String callee, String type, boolean onInterface) {
          // The name depends on the JDK update. The caller holds the class's lock here, so of
          // concurrent calls only the one that ends the JVM stores its status.
          if (callee.equals("runHooks") || callee.equals("sequence")) {
            super.visitVarInsn(Opcodes.ILOAD, 0);
            super.visitFieldInsn(Opcodes.PUTSTATIC, CLASS_NAME, FIELD_NAME, "I");
            inserted = true;
          }
          super.visitMethodInsn(opcode, owner, callee, type, onInterface);
        }
      };
    }

    @Override
    public void visitEnd() {
      int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
      super.visitField(access, FIELD_NAME, "I", null, null);
      super.visitEnd();
    }
  }
}
