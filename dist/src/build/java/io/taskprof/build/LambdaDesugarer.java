package io.taskprof.build;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.V1_8;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * A build step that replaces each lambda and method reference in the jar with an ordinary class.
 * The JVM takes about three times as long to link a lambda as to load such a class, and every
 * profiled JVM would link about a hundred.
 *
 * <p>The generated class only forwards to a bridge method in the lambda's host class, which has
 * access to the private implementation method and converts the arguments.
 */
public final class LambdaDesugarer extends ClassVisitor {
  private static final Type OBJECT = Type.getType(Object.class);

  private final Map<String, byte[]> classesByName = new LinkedHashMap<>();
  private final String hostName;
  private final boolean isHostInterface;

  private LambdaDesugarer(ClassReader host, ClassWriter writer) {
    super(ASM9, writer);
    hostName = host.getClassName();
    isHostInterface = (host.getAccess() & ACC_INTERFACE) != 0;
  }

  /** Rewrites taskprof's own classes in the jar {@code arguments[0]}. */
  public static void main(String[] arguments) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]));
        Stream<Path> entries = Files.walk(jar.getPath("io/taskprof"))) {
      for (Path entry : entries.sorted().toList()) {
        if (entry.toString().endsWith(".class") && !entry.startsWith("io/taskprof/shaded")) {
          for (Map.Entry<String, byte[]> output : desugar(Files.readAllBytes(entry)).entrySet()) {
            Files.write(jar.getPath(output.getKey() + ".class"), output.getValue());
          }
        }
      }
    }
  }

  /** Returns the new and changed classes by internal name; none if the class has no lambda. */
  static Map<String, byte[]> desugar(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    LambdaDesugarer desugarer = new LambdaDesugarer(reader, writer);
    reader.accept(desugarer, 0);
    if (!desugarer.classesByName.isEmpty()) {
      desugarer.classesByName.put(desugarer.hostName, writer.toByteArray());
    }
    return desugarer.classesByName;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    return new MethodVisitor(
        ASM9, super.visitMethod(access, name, descriptor, signature, exceptions)) {
      @Override
      public void visitInvokeDynamicInsn(
          String methodName, String factoryDescriptor, Handle bootstrap, Object... arguments) {
        if (!bootstrap.getName().equals("metafactory")) {
          super.visitInvokeDynamicInsn(methodName, factoryDescriptor, bootstrap, arguments);
          return;
        }
        Method factory = new Method("create", factoryDescriptor);
        Method interfaceMethod = new Method(methodName, ((Type) arguments[0]).getDescriptor());
        Method bridge =
            addBridge(factory, interfaceMethod, (Handle) arguments[1], (Type) arguments[2]);
        String className = addLambdaClass(factory, interfaceMethod, bridge);
        super.visitMethodInsn(INVOKESTATIC, className, "create", factoryDescriptor, false);
      }
    };
  }

  /**
   * Adds a static method that takes the captured values and the arguments of {@code
   * interfaceMethod}, whose types before erasure are those of {@code instantiated}.
   */
  private Method addBridge(
      Method factory, Method interfaceMethod, Handle target, Type instantiated) {
    Type[] erasedTypes = concat(factory.getArgumentTypes(), interfaceMethod.getArgumentTypes());
    Type[] actualTypes = concat(factory.getArgumentTypes(), instantiated.getArgumentTypes());
    Type returnType = interfaceMethod.getReturnType();
    Method bridge = new Method("lambda$bridge$" + classesByName.size(), returnType, erasedTypes);
    int access = ACC_STATIC | ACC_SYNTHETIC | (isHostInterface ? ACC_PUBLIC : 0);
    GeneratorAdapter code = new GeneratorAdapter(access, bridge, null, null, cv);

    Type owner = Type.getObjectType(target.getOwner());
    Type[] targetTypes = Type.getArgumentTypes(target.getDesc());
    Type resultType = Type.getReturnType(target.getDesc());
    if (target.getTag() == H_NEWINVOKESPECIAL) {
      code.newInstance(owner);
      code.dup();
      resultType = owner;
    } else if (target.getTag() != H_INVOKESTATIC) {
      targetTypes = concat(new Type[] {owner}, targetTypes);
    }
    for (int index = 0; index < erasedTypes.length; index++) {
      code.loadArg(index);
      convert(code, erasedTypes[index], actualTypes[index]);
      convert(code, actualTypes[index], targetTypes[index]);
    }
    int opcode =
        switch (target.getTag()) {
          case H_INVOKESTATIC -> INVOKESTATIC;
          case H_INVOKEVIRTUAL -> INVOKEVIRTUAL;
          case H_INVOKEINTERFACE -> INVOKEINTERFACE;
          default -> INVOKESPECIAL;
        };
    code.visitMethodInsn(
        opcode, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
    // A return instruction discards a result that remains on the operand stack.
    if (returnType.getSort() != Type.VOID) {
      convert(code, resultType, returnType);
    }
    code.returnValue();
    code.endMethod();
    return bridge;
  }

  /** Adds the class that stores the captured values, and returns its internal name. */
  private String addLambdaClass(Method factory, Method interfaceMethod, Method bridge) {
    String name = hostName + "$$Lambda$" + classesByName.size();
    Type type = Type.getObjectType(name);
    Type[] capturedTypes = factory.getArgumentTypes();
    String[] interfaces = {factory.getReturnType().getInternalName()};
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    int access = ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC;
    writer.visit(V1_8, access, name, null, OBJECT.getInternalName(), interfaces);

    Method constructor = new Method("<init>", Type.VOID_TYPE, capturedTypes);
    GeneratorAdapter init = new GeneratorAdapter(ACC_PRIVATE, constructor, null, null, writer);
    GeneratorAdapter call = new GeneratorAdapter(ACC_PUBLIC, interfaceMethod, null, null, writer);
    init.loadThis();
    init.invokeConstructor(OBJECT, Method.getMethod("void <init>()"));
    for (int index = 0; index < capturedTypes.length; index++) {
      String field = "captured" + index;
      writer.visitField(
          ACC_PRIVATE | ACC_FINAL, field, capturedTypes[index].getDescriptor(), null, null);
      init.loadThis();
      init.loadArg(index);
      init.putField(type, field, capturedTypes[index]);
      call.loadThis();
      call.getField(type, field, capturedTypes[index]);
    }
    init.returnValue();
    init.endMethod();
    call.loadArgs();
    call.visitMethodInsn(
        INVOKESTATIC, hostName, bridge.getName(), bridge.getDescriptor(), isHostInterface);
    call.returnValue();
    call.endMethod();

    GeneratorAdapter create = new GeneratorAdapter(ACC_STATIC, factory, null, null, writer);
    if (capturedTypes.length == 0) {
      // As with invokedynamic, a lambda that captures nothing is allocated only once.
      writer.visitField(ACC_STATIC | ACC_FINAL, "INSTANCE", type.getDescriptor(), null, null);
      GeneratorAdapter classInit =
          new GeneratorAdapter(ACC_STATIC, Method.getMethod("void <clinit>()"), null, null, writer);
      instantiate(classInit, type, constructor);
      classInit.putStatic(type, "INSTANCE", type);
      classInit.returnValue();
      classInit.endMethod();
      create.getStatic(type, "INSTANCE", type);
    } else {
      instantiate(create, type, constructor);
    }
    create.returnValue();
    create.endMethod();
    classesByName.put(name, writer.toByteArray());
    return name;
  }

  private static void instantiate(GeneratorAdapter code, Type type, Method constructor) {
    code.newInstance(type);
    code.dup();
    code.loadArgs();
    code.invokeConstructor(type, constructor);
  }

  /** Converts the operand by a cast, boxing, unboxing or widening. */
  private static void convert(GeneratorAdapter code, Type from, Type to) {
    if (from.equals(to)) {
      return;
    }
    if (isPrimitive(from) && isPrimitive(to)) {
      code.cast(from, to);
    } else if (isPrimitive(from)) {
      code.valueOf(from);
    } else if (from.equals(Type.getType(Character.class)) && isPrimitive(to)) {
      code.unbox(Type.CHAR_TYPE);
      code.cast(Type.CHAR_TYPE, to);
    } else {
      // For a reference type this is a checkcast, which also keeps the verifier from loading it.
      code.unbox(to);
    }
  }

  private static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }

  private static Type[] concat(Type[] first, Type[] second) {
    List<Type> types = new ArrayList<>(List.of(first));
    types.addAll(List.of(second));
    return types.toArray(Type[]::new);
  }
}
