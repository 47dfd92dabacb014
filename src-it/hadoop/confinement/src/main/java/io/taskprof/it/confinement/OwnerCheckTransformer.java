package io.taskprof.it.confinement;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Disables the owner check in {@code SecureIOUtils}. Under Kerberos, the shuffle and log
 * aggregation perform it through Hadoop's native library, which is not a Maven artifact. All files
 * of the test cluster have the same owner.
 */
final class OwnerCheckTransformer implements ClassFileTransformer {
  @Override
  public byte[] transform(
      ClassLoader loader,
      String name,
      Class<?> redefinedClass,
      ProtectionDomain domain,
      byte[] bytes) {
    if (!"org/apache/hadoop/io/SecureIOUtils".equals(name)) {
      return null;
    }
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(bytes)
        .accept(
            new ClassVisitor(Opcodes.ASM9, writer) {
              @Override
              public MethodVisitor visitMethod(
                  int access,
                  String method,
                  String descriptor,
                  String signature,
                  String[] exceptions) {
                return disableSecurityCheck(
                    super.visitMethod(access, method, descriptor, signature, exceptions));
              }
            },
            0);
    return writer.toByteArray();
  }

  private static MethodVisitor disableSecurityCheck(MethodVisitor code) {
    return new MethodVisitor(Opcodes.ASM9, code) {
      @Override
      public void visitMethodInsn(
          int opcode, String owner, String method, String descriptor, boolean isInterface) {
        if (method.equals("isSecurityEnabled")) {
          visitInsn(Opcodes.ICONST_0);
        } else {
          super.visitMethodInsn(opcode, owner, method, descriptor, isInterface);
        }
      }
    };
  }
}
