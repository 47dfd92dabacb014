package io.taskprof.agent.engine;

import io.taskprof.agent.spi.MethodHook;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Wraps methods in calls of {@link HookDispatcher}. Byte Buddy's bare ASM starts ten times faster
 * than its advice.
 */
final class HookClassVisitor extends ClassVisitor {
  private static final String DISPATCHER = Type.getInternalName(HookDispatcher.class);

  private final List<MethodHook> hooks;
  private final List<MethodHook> insertedHooks = new ArrayList<>();

  private HookClassVisitor(ClassWriter writer, List<MethodHook> hooks) {
    super(Opcodes.ASM9, writer);
    this.hooks = hooks;
  }

  /**
   * Returns the transformed class file, and removes from {@code hooks} those that matched a method.
   */
  static byte[] insertHooks(byte[] classFile, List<MethodHook> hooks) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    HookClassVisitor visitor = new HookClassVisitor(writer, hooks);
    reader.accept(visitor, 0);
    hooks.removeAll(visitor.insertedHooks);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
    for (MethodHook hook : hooks) {
      if (hook.methodName.equals(name)
          && (access & (Opcodes.ACC_BRIDGE | Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) == 0) {
        insertedHooks.add(hook);
        method =
            new HookMethodVisitor(method, hook, (access & Opcodes.ACC_STATIC) != 0, descriptor);
      }
    }
    return method;
  }

  private static final class HookMethodVisitor extends MethodVisitor {
    private final String owner;
    private final int hook;
    private final boolean isStatic;
    private final Type[] parameters;
    private final Label body = new Label();

    HookMethodVisitor(MethodVisitor next, MethodHook hook, boolean isStatic, String descriptor) {
      super(Opcodes.ASM9, next);
      this.owner = hook.className;
      this.hook = HookDispatcher.register(hook);
      this.isStatic = isStatic;
      this.parameters = Type.getArgumentTypes(descriptor);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      super.visitIntInsn(Opcodes.SIPUSH, parameters.length);
      super.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
      int slot = isStatic ? 0 : 1;
      for (int i = 0; i < parameters.length; slot += parameters[i++].getSize()) {
        if (parameters[i].getSort() >= Type.ARRAY || parameters[i].getSort() == Type.LONG) {
          super.visitInsn(Opcodes.DUP);
          super.visitIntInsn(Opcodes.SIPUSH, i);
          super.visitVarInsn(parameters[i].getOpcode(Opcodes.ILOAD), slot);
          if (parameters[i].getSort() == Type.LONG) {
            super.visitMethodInsn(
                Opcodes.INVOKESTATIC, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", false);
          }
          super.visitInsn(Opcodes.AASTORE);
        }
      }
      emitDispatcherCall("onEnter", "[Ljava/lang/Object;");
      super.visitLabel(body);
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
        super.visitInsn(opcode == Opcodes.ARETURN ? Opcodes.DUP : Opcodes.ACONST_NULL);
        emitDispatcherCall("onReturn", "Ljava/lang/Object;");
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      // Declared last, so that the method's own handlers come first.
      Label handler = new Label();
      super.visitTryCatchBlock(body, handler, handler, null);
      super.visitLabel(handler);
      super.visitFrame(
          Opcodes.F_FULL,
          isStatic ? 0 : 1,
          new Object[] {owner},
          1,
          new Object[] {"java/lang/Throwable"});
      super.visitInsn(Opcodes.DUP);
      emitDispatcherCall("onThrow", "Ljava/lang/Throwable;");
      super.visitInsn(Opcodes.ATHROW);
      super.visitMaxs(maxStack + 5, maxLocals);
    }

    /**
     * Emits a call of {@link HookDispatcher}, whose first argument must be on the operand stack.
     */
    private void emitDispatcherCall(String name, String firstParameter) {
      if (isStatic) {
        super.visitLdcInsn(Type.getObjectType(owner));
      } else {
        super.visitVarInsn(Opcodes.ALOAD, 0);
      }
      super.visitIntInsn(Opcodes.SIPUSH, hook);
      super.visitMethodInsn(
          Opcodes.INVOKESTATIC,
          DISPATCHER,
          name,
          "(" + firstParameter + "Ljava/lang/Object;I)V",
          false);
    }
  }
}
