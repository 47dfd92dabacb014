package io.taskprof.agent.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;

class MethodSizesTest {
  /** The code that counts one array allocation. */
  private static final int ARRAY_COUNT_BYTES = 15;

  @Test
  void allocationCountingNeverCrossesTheJitLimit() {
    Map<String, Integer> sizes =
        readSizes(
            AllocationClassVisitor.instrument(createClass(100, 7985, 7986, 8000, 8001, 65_530)));
    assertThat(sizes)
        .isEqualTo(
            Map.of(
                "m100()V", 100 + ARRAY_COUNT_BYTES,
                "m7985()V", 8000,
                "m7986()V", 7986,
                "m8000()V", 8000,
                "m8001()V", 8001 + ARRAY_COUNT_BYTES,
                "m65530()V", 65_530));
  }

  @Test
  void methodTimingNeverCrossesTheJitLimit() {
    Map<String, Integer> sizes =
        readSizes(
            TimingClassVisitor.instrument(
                createClass(7900, 7990, 8001), new IncludeFilter(List.of())));
    assertThat(sizes.get("m7900()V")).isBetween(7901, 8000);
    assertThat(sizes.get("m7990()V")).isEqualTo(7990);
    assertThat(sizes.get("m8001()V")).isGreaterThan(8001);
  }

  private static Map<String, Integer> readSizes(byte[] classFile) {
    return MethodSizes.read(new ClassReader(classFile));
  }

  /** Each method allocates one array, and has exactly the given number of bytes. */
  private static byte[] createClass(int... codeSizes) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(
        Opcodes.V1_8, 0, "t/Sized", null, "java/lang/Object", new String[] {"java/lang/Cloneable"});
    writer.visitField(Opcodes.ACC_STATIC, "constant", "I", null, 1);
    for (int size : codeSizes) {
      MethodVisitor code = writer.visitMethod(Opcodes.ACC_STATIC, "m" + size, "()V", null, null);
      code.visitInsn(Opcodes.ICONST_1);
      code.visitIntInsn(Opcodes.NEWARRAY, Opcodes.T_INT);
      code.visitInsn(Opcodes.POP);
      for (int offset = 4; offset < size - 1; offset++) {
        code.visitInsn(Opcodes.NOP);
      }
      code.visitInsn(Opcodes.RETURN);
      code.visitMaxs(1, 0);
    }
    return writer.toByteArray();
  }
}
