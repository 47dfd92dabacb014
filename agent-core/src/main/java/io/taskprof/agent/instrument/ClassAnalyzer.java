package io.taskprof.agent.instrument;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * The first pass over a class, which decides how to instrument each method.
 *
 * <p>A method is <i>trivial</i> if it cannot take more than a few nanoseconds. The JIT interleaves
 * its instructions with the caller's, so no clock can time it, and its calls are only counted.
 */
final class ClassAnalyzer extends ClassVisitor {
  private static final int MAX_TRIVIAL_OPERATIONS = 48;

  /** How to instrument one method. */
  static final class MethodPlan {
    final MethodAnalyzer analysis;
    final boolean isTrivial;

    /**
     * The counter index if {@link #isTrivial}, otherwise the method id. See {@link MethodRegistry}.
     */
    final int id;

    private MethodPlan(MethodAnalyzer analysis, boolean isTrivial, int id) {
      this.analysis = analysis;
      this.isTrivial = isTrivial;
      this.id = id;
    }
  }

  private final Map<String, MethodAnalyzer> analyses = new LinkedHashMap<>();
  private final IncludeFilter filter;
  private String owner = "";
  private boolean isFinal;

  ClassAnalyzer(IncludeFilter filter) {
    super(Opcodes.ASM9);
    this.filter = filter;
  }

  @Override
  public void visit(
      int version,
      int access,
      String name,
      String signature,
      String superName,
      String[] interfaces) {
    owner = name;
    isFinal = (access & Opcodes.ACC_FINAL) != 0;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodAnalyzer analysis = new MethodAnalyzer(owner, access, name);
    analyses.put(name + descriptor, analysis);
    return analysis;
  }

  /** Registers the selected methods, and returns their plans by name and descriptor. */
  Map<String, MethodPlan> createPlans() {
    Map<String, MethodPlan> plans = new HashMap<>();
    for (Map.Entry<String, MethodAnalyzer> entry : analyses.entrySet()) {
      MethodAnalyzer analysis = entry.getValue();
      String method = owner.replace('/', '.') + "." + analysis.name;
      int id =
          isInstrumentable(analysis) && filter.includesMethod(method)
              ? MethodRegistry.register(method)
              : MethodRegistry.NONE;
      if (id != MethodRegistry.NONE) {
        int counterIndex =
            getRemainingOperations(analysis, MAX_TRIVIAL_OPERATIONS) < 0
                ? MethodRegistry.NONE
                : MethodRegistry.registerTrivial(id);
        boolean isTrivial = counterIndex != MethodRegistry.NONE;
        plans.put(
            entry.getKey(), new MethodPlan(analysis, isTrivial, isTrivial ? counterIndex : id));
      }
    }
    return plans;
  }

  private static boolean isInstrumentable(MethodAnalyzer analysis) {
    boolean isConstructor = analysis.name.equals("<init>");
    // Bridge and accessor methods would count one call in the source code twice.
    boolean isForwarder =
        (analysis.access & Opcodes.ACC_BRIDGE) != 0
            || ((analysis.access & Opcodes.ACC_SYNTHETIC) != 0
                && (isConstructor || analysis.name.startsWith("access$")));
    // Groovy selects one of several super(…) calls at run time, so there is no single entry point.
    return analysis.firstFreeLocal >= 0
        && !isForwarder
        && analysis.delegationCount == (isConstructor ? 1 : 0);
  }

  /**
   * Returns {@code maxOperations} minus those of the method and its callees; negative if they
   * exceed it.
   */
  private int getRemainingOperations(MethodAnalyzer analysis, int maxOperations) {
    int remaining = analysis.unbounded ? -1 : maxOperations - analysis.operationCount;
    for (int i = 0; remaining >= 0 && i < analysis.sameClassCallees.size(); i++) {
      MethodAnalyzer callee = analyses.get(analysis.sameClassCallees.get(i));
      remaining =
          callee == null || isOverridable(callee) ? -1 : getRemainingOperations(callee, remaining);
    }
    return remaining;
  }

  private boolean isOverridable(MethodAnalyzer analysis) {
    int nonVirtualFlags = Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL;
    return !isFinal && (analysis.access & nonVirtualFlags) == 0 && !analysis.name.equals("<init>");
  }
}
