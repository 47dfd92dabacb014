package io.taskprof.agent.instrument;

import java.util.Arrays;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Wraps a method's code in calls to its thread's {@link ShadowStack}, like {@code try} and {@code
 * finally}. In a constructor, timing begins after {@code super(…)}, because the verifier rejects a
 * handler around that call. Requires expanded frames.
 */
final class TimingMethodVisitor extends MethodVisitor {
  private final ClassAnalyzer.MethodPlan plan;
  private final boolean hasFrames;
  private final Label start = new Label();
  private boolean enterEmitted;
  private int callCount;

  TimingMethodVisitor(MethodVisitor writer, ClassAnalyzer.MethodPlan plan, boolean hasFrames) {
    super(Opcodes.ASM9, writer);
    this.plan = plan;
    this.hasFrames = hasFrames;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    if (plan.analysis.delegatingCallNumber == 0) {
      emitEnter();
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
    if (++callCount == plan.analysis.delegatingCallNumber) {
      emitEnter();
    }
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      emitExit();
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitFrame(
      int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
    Object[] allLocals =
        enterEmitted ? appendAddedLocals(locals, localCount) : Arrays.copyOf(locals, localCount);
    super.visitFrame(type, allLocals.length, allLocals, stackCount, stack);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    // Declared last, so that the method's own handlers come first.
    Label handler = new Label();
    super.visitTryCatchBlock(start, handler, handler, null);
    super.visitLabel(handler);
    if (hasFrames) {
      visitFrame(Opcodes.F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
    }
    emitExit();
    super.visitInsn(Opcodes.ATHROW);
    super.visitMaxs(Math.max(1, maxStack) + 3, maxLocals + 2);
  }

  private void emitEnter() {
    BootstrapBridge.emitLoad(mv);
    BootstrapBridge.emitCall(mv, "Supplier", "get", "()Ljava/lang/Object;");
    super.visitInsn(Opcodes.DUP);
    super.visitVarInsn(Opcodes.ASTORE, plan.analysis.firstFreeLocal);
    super.visitIntInsn(Opcodes.SIPUSH, plan.id);
    BootstrapBridge.emitCall(mv, "IntUnaryOperator", "applyAsInt", "(I)I");
    super.visitVarInsn(Opcodes.ISTORE, plan.analysis.firstFreeLocal + 1);
    super.visitLabel(start);
    enterEmitted = true;
  }

  private void emitExit() {
    super.visitVarInsn(Opcodes.ALOAD, plan.analysis.firstFreeLocal);
    super.visitVarInsn(Opcodes.ILOAD, plan.analysis.firstFreeLocal + 1);
    BootstrapBridge.emitCall(mv, "IntConsumer", "accept", "(I)V");
  }

  /** In a frame, a long or a double is one entry for two slots. */
  private Object[] appendAddedLocals(Object[] locals, int count) {
    int length = plan.analysis.firstFreeLocal;
    for (int i = 0; i < count; i++) {
      length -= Opcodes.LONG.equals(locals[i]) || Opcodes.DOUBLE.equals(locals[i]) ? 1 : 0;
    }
    Object[] allLocals = Arrays.copyOf(locals, length + 2);
    Arrays.fill(allLocals, count, length, Opcodes.TOP);
    allLocals[length] = "java/lang/Object";
    allLocals[length + 1] = Opcodes.INTEGER;
    return allLocals;
  }
}
