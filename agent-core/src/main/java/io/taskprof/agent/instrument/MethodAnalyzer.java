package io.taskprof.agent.instrument;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/** Collects the properties of a method's bytecode that determine how it is instrumented. */
final class MethodAnalyzer extends MethodVisitor {
  private static final List<String> VALUE_CLASSES =
      Arrays.asList(
          "java/lang/Math",
          "java/lang/Integer",
          "java/lang/Long",
          "java/lang/Double",
          "java/lang/Float",
          "java/lang/String");

  /** Methods of those classes that compile to a few instructions. */
  private static final List<String> INTRINSIC_METHODS =
      Arrays.asList(
          ("abs min max sqrt floorMod compare bitCount rotateLeft rotateRight numberOfLeadingZeros"
                  + " numberOfTrailingZeros intValue longValue doubleValue isNaN charAt length isEmpty")
              .split(" ", -1));

  final int access;
  final String name;

  /** The name and descriptor of the callee, for each call of a method of the same class. */
  final List<String> sameClassCallees = new ArrayList<>();

  /**
   * Whether it loops, locks, allocates or calls other classes, so that its duration has no bound.
   */
  boolean unbounded;

  /** The number of arithmetic, branch, field and array instructions. */
  int operationCount;

  /** The first local variable that the method does not use; negative if it has no code. */
  int firstFreeLocal = -1;

  /** The number of {@code super(…)} and {@code this(…)} calls. */
  int delegationCount;

  /** The 1-based position of the last such call among all calls; 0 if there is none. */
  int delegatingCallNumber;

  private final String owner;
  private final Set<Label> visitedLabels = new HashSet<>();
  private int callCount;
  private int uninitializedObjectCount;

  MethodAnalyzer(String owner, int access, String name) {
    super(Opcodes.ASM9);
    this.owner = owner;
    this.access = access;
    this.name = name;
    unbounded =
        (access & (Opcodes.ACC_SYNCHRONIZED | Opcodes.ACC_NATIVE | Opcodes.ACC_ABSTRACT)) != 0;
  }

  @Override
  public void visitInsn(int opcode) {
    operationCount += opcode > Opcodes.DCONST_1 ? 1 : 0;
    unbounded |= opcode == Opcodes.MONITORENTER;
  }

  @Override
  public void visitFieldInsn(int opcode, String type, String field, String descriptor) {
    operationCount++;
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    unbounded |= opcode == Opcodes.NEWARRAY;
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    uninitializedObjectCount += opcode == Opcodes.NEW ? 1 : 0;
    unbounded |= opcode == Opcodes.NEW || opcode == Opcodes.ANEWARRAY;
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    unbounded = true;
  }

  @Override
  public void visitLabel(Label label) {
    visitedLabels.add(label);
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    operationCount++;
    unbounded |= visitedLabels.contains(target);
  }

  @Override
  public void visitTableSwitchInsn(int min, int max, Label defaultTarget, Label... targets) {
    visitLookupSwitchInsn(defaultTarget, new int[0], targets);
  }

  @Override
  public void visitLookupSwitchInsn(Label defaultTarget, int[] keys, Label[] targets) {
    visitJumpInsn(Opcodes.GOTO, defaultTarget);
    for (Label target : targets) {
      visitJumpInsn(Opcodes.GOTO, target);
    }
  }

  @Override
  public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
    unbounded = true;
  }

  @Override
  public void visitInvokeDynamicInsn(
      String callee, String descriptor, Handle bootstrapMethod, Object... args) {
    unbounded = true;
  }

  @Override
  public void visitMethodInsn(
      int opcode, String type, String callee, String descriptor, boolean onInterface) {
    callCount++;
    operationCount++;
    if (callee.equals("<init>") && --uninitializedObjectCount < 0) {
      uninitializedObjectCount = 0;
      delegationCount++;
      delegatingCallNumber = callCount;
    }
    if (type.equals(owner)) {
      sameClassCallees.add(callee + descriptor);
    } else if (callee.equals("<init>")) {
      unbounded |= !type.equals("java/lang/Object") && !type.equals("java/lang/Record");
    } else {
      unbounded |= !VALUE_CLASSES.contains(type) || !INTRINSIC_METHODS.contains(callee);
    }
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    firstFreeLocal = maxLocals;
  }
}
