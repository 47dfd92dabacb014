package io.taskprof.it.confinement;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Makes every socket channel bind to loopback, regardless of the requested address. The shuffle
 * handler and the application masters have no setting for their bind address.
 */
final class LoopbackBindTransformer implements ClassFileTransformer {
  private static final String BIND =
      "(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;I)V";
  private static final int ADDRESS_ARGUMENT = 2;

  private boolean rewritten;

  static void install(Instrumentation instrumentation) throws ClassNotFoundException {
    LoopbackBindTransformer transformer = new LoopbackBindTransformer();
    instrumentation.addTransformer(transformer);
    Class.forName("sun.nio.ch.Net", false, null);
    instrumentation.removeTransformer(transformer);
    if (!transformer.rewritten) {
      throw new IllegalStateException(
          "sun.nio.ch.Net.bind was not transformed to bind to loopback");
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader,
      String name,
      Class<?> redefinedClass,
      ProtectionDomain domain,
      byte[] bytes) {
    if (!"sun/nio/ch/Net".equals(name)) {
      return null;
    }
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String method, String descriptor, String signature, String[] exceptions) {
            MethodVisitor code =
                super.visitMethod(access, method, descriptor, signature, exceptions);
            return method.equals("bind") && descriptor.equals(BIND) ? replaceAddress(code) : code;
          }
        },
        0);
    return writer.toByteArray();
  }

  private MethodVisitor replaceAddress(MethodVisitor code) {
    return new MethodVisitor(Opcodes.ASM9, code) {
      @Override
      public void visitCode() {
        super.visitCode();
        visitMethodInsn(
            Opcodes.INVOKESTATIC,
            "java/net/InetAddress",
            "getLoopbackAddress",
            "()Ljava/net/InetAddress;",
            false);
        visitVarInsn(Opcodes.ASTORE, ADDRESS_ARGUMENT);
        rewritten = true;
      }
    };
  }
}
