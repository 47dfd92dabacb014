package io.taskprof.agent.instrument;

import java.util.Map;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodTooLargeException;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Instruments a class with Byte Buddy's ASM, which starts in a tenth of the time that its {@code
 * AgentBuilder} takes. Adds no members, so reflection and serialVersionUID are as they were.
 */
final class TimingClassVisitor extends ClassVisitor {
  private final Map<String, ClassAnalyzer.MethodPlan> plans;
  private boolean hasFrames;

  private TimingClassVisitor(ClassWriter writer, Map<String, ClassAnalyzer.MethodPlan> plans) {
    super(Opcodes.ASM9, writer);
    this.plans = plans;
  }

  /**
   * Returns the class with its selected methods instrumented, or null if it has none. A method is
   * skipped if instrumentation would exceed the JIT's or the class file's size limit.
   */
  static byte @Nullable [] instrument(byte[] classFile, IncludeFilter filter) {
    ClassReader reader = new ClassReader(classFile);
    ClassAnalyzer analyzer = new ClassAnalyzer(filter);
    reader.accept(analyzer, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    Map<String, ClassAnalyzer.MethodPlan> plans = analyzer.createPlans();
    for (String method : plans.keySet()) {
      ShadowStackRegistry.checkThreadIdOverride(reader.getSuperName(), method);
    }
    while (!plans.isEmpty()) {
      ClassWriter writer = new ClassWriter(reader, 0);
      reader.accept(new TimingClassVisitor(writer, plans), ClassReader.EXPAND_FRAMES);
      try {
        byte[] instrumented = writer.toByteArray();
        if (!plans.keySet().removeAll(MethodSizes.findNewlyHuge(reader, instrumented))) {
          return instrumented;
        }
      } catch (MethodTooLargeException e) {
        if (plans.remove(e.getMethodName() + e.getDescriptor()) == null) {
          throw e;
        }
      }
    }
    return null;
  }

  @Override
  public void visit(
      int version,
      int access,
      String name,
      String signature,
      String superName,
      String[] interfaces) {
    hasFrames = (version & 0xFFFF) >= Opcodes.V1_6;
    super.visit(version, access, name, signature, superName, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, exceptions);
    ClassAnalyzer.MethodPlan plan = plans.get(name + descriptor);
    if (plan == null) {
      return writer;
    }
    return plan.isTrivial
        ? new CountingMethodVisitor(writer, plan.id)
        : new TimingMethodVisitor(writer, plan, hasFrames);
  }
}
