package io.taskprof.agent.instrument;

import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/** Inserts only a call counter, for a trivial method. See {@link ClassAnalyzer}. */
final class CountingMethodVisitor extends MethodVisitor {
  private final int counterIndex;

  CountingMethodVisitor(MethodVisitor writer, int counterIndex) {
    super(Opcodes.ASM9, writer);
    this.counterIndex = counterIndex;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    BootstrapBridge.emitIncrement(mv, counterIndex);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(Math.max(2, maxStack), maxLocals);
  }
}
