package io.taskprof.agent.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;

class TimingClassVisitorTest {
  private static final IncludeFilter ALL = new IncludeFilter(List.of());

  static class Sample implements Comparable<Sample> {
    int value;

    int getter() {
      return value;
    }

    static int arithmetic(int a) {
      return a < 0 ? Math.abs(a) : a * 31;
    }

    static int callsTrivial(int a) {
      return arithmetic(a) + 1;
    }

    int callsOverridable() {
      return getter();
    }

    static int recurses(int a) {
      return a == 0 ? 0 : recurses(a - 1);
    }

    static void loops(int[] values) {
      for (int i = 0; i < values.length; i++) {
        values[i]++;
      }
    }

    static int[] allocates(int length) {
      return new int[length];
    }

    synchronized int locks() {
      return value;
    }

    @Override
    public int compareTo(Sample other) {
      return Integer.compare(value, other.value);
    }
  }

  @Test
  void classifiesOnlyBoundedMethodsAsTrivial() throws IOException {
    ClassAnalyzer analyzer = new ClassAnalyzer(ALL);
    try (InputStream in = Sample.class.getResourceAsStream("TimingClassVisitorTest$Sample.class")) {
      new ClassReader(in.readAllBytes()).accept(analyzer, 0);
    }
    Map<String, Boolean> isTrivialByName = new TreeMap<>();
    analyzer
        .createPlans()
        .values()
        .forEach(
            plan -> assertThat(isTrivialByName.put(plan.analysis.name, plan.isTrivial)).isNull());

    assertThat(isTrivialByName.toString())
        .isEqualTo(
            "{<init>=true, allocates=false, arithmetic=true, callsOverridable=false,"
                + " callsTrivial=true, compareTo=true, getter=true, locks=false, loops=false,"
                + " recurses=false}");
  }

  @Test
  void skipsMethodAtClassFileSizeLimit() {
    assertThat(TimingClassVisitor.instrument(createClass(65_530), ALL)).isNull();
    byte[] mixed = createClass(65_530, 100);
    assertThat(TimingClassVisitor.instrument(mixed, ALL)).hasSizeGreaterThan(mixed.length);
  }

  private static byte[] createClass(int... codeBytes) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V1_8, 0, "t/Big", null, "java/lang/Object", null);
    for (int bytes : codeBytes) {
      MethodVisitor code = writer.visitMethod(Opcodes.ACC_STATIC, "m" + bytes, "()V", null, null);
      for (int i = 0; i < bytes / 2; i++) {
        code.visitInsn(Opcodes.ICONST_0);
        code.visitInsn(Opcodes.POP);
      }
      code.visitInsn(Opcodes.RETURN);
      code.visitMaxs(1, 0);
    }
    return writer.toByteArray();
  }
}
