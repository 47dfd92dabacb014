package io.taskprof.it.yarn;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.AccessFlags;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.reflect.AccessFlag;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Resolves symbolic references against a list of jars and the JDK, without loading any class. */
final class ClassPathIndex implements AutoCloseable {
  private final URLClassLoader resources;
  private final Map<String, Optional<ClassModel>> classesByName = new HashMap<>();

  ClassPathIndex(List<Path> jars) throws IOException {
    URL[] urls = new URL[jars.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = jars.get(i).toUri().toURL();
    }
    resources = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
  }

  /** Parses the class with a binary or an internal name. */
  Optional<ClassModel> findClass(String name) {
    return classesByName.computeIfAbsent(name.replace('.', '/'), this::parseClass);
  }

  /**
   * Returns the references from {@code caller} to {@code org.apache} that would throw a {@link
   * LinkageError}: the target is absent, is not public, or differs in being static or an interface.
   */
  Set<String> findUnresolvedReferences(ClassModel caller) {
    Set<String> unresolved = new TreeSet<>();
    for (PoolEntry entry : caller.constantPool()) {
      if (entry instanceof ClassEntry type && isApache(type) && !isPublic(type)) {
        unresolved.add(type.asInternalName());
      } else if (entry instanceof MemberRefEntry member
          && isApache(member.owner())
          && !hasFlag(member, AccessFlag.PUBLIC)) {
        unresolved.add(formatMember(member));
      }
    }
    caller.methods().stream()
        .flatMap(method -> method.code().stream())
        .flatMap(code -> code.elementStream())
        .flatMap(instruction -> findIncompatibleTarget(instruction).stream())
        .forEach(member -> unresolved.add(formatMember(member)));
    return unresolved;
  }

  private Optional<MemberRefEntry> findIncompatibleTarget(CodeElement instruction) {
    return switch (instruction) {
      case InvokeInstruction call
          when isApache(call.owner())
              && (hasFlag(call.method(), AccessFlag.STATIC)
                      != (call.opcode() == Opcode.INVOKESTATIC)
                  || hasFlag(call.owner(), AccessFlag.INTERFACE) != call.isInterface()) ->
          Optional.of(call.method());
      case FieldInstruction access
          when isApache(access.owner())
              && hasFlag(access.field(), AccessFlag.STATIC)
                  != (access.opcode() == Opcode.GETSTATIC || access.opcode() == Opcode.PUTSTATIC) ->
          Optional.of(access.field());
      default -> Optional.empty();
    };
  }

  private boolean isPublic(ClassEntry type) {
    return hasFlag(type, AccessFlag.PUBLIC);
  }

  private boolean hasFlag(ClassEntry type, AccessFlag flag) {
    return findClass(type.asInternalName()).filter(model -> model.flags().has(flag)).isPresent();
  }

  private boolean hasFlag(MemberRefEntry member, AccessFlag flag) {
    return findFlags(member.owner(), member).filter(flags -> flags.has(flag)).isPresent();
  }

  /** Searches {@code type}, then its supertypes, for the declaration of {@code member}. */
  private Optional<AccessFlags> findFlags(ClassEntry type, MemberRefEntry member) {
    return findClass(type.asInternalName())
        .flatMap(model ->
            findDeclaredFlags(model, member.name().stringValue(), member.type().stringValue())
                .or(() ->
                    Stream.concat(model.superclass().stream(), model.interfaces().stream())
                        .filter(_ -> !member.name().equalsString("<init>"))
                        .flatMap(supertype -> findFlags(supertype, member).stream())
                        .findFirst()));
  }

  /** Returns the flags of the method or field that {@code model} itself declares. */
  private static Optional<AccessFlags> findDeclaredFlags(
      ClassModel model, String name, String descriptor) {
    return Stream.concat(
            model.methods().stream()
                .filter(method -> method.methodName().equalsString(name))
                .filter(method -> method.methodType().equalsString(descriptor))
                .map(method -> method.flags()),
            model.fields().stream()
                .filter(field -> field.fieldName().equalsString(name))
                .filter(field -> field.fieldType().equalsString(descriptor))
                .map(field -> field.flags()))
        .findFirst();
  }

  private Optional<ClassModel> parseClass(String internalName) {
    try (InputStream in = resources.getResourceAsStream(internalName + ".class")) {
      return in == null ? Optional.empty() : Optional.of(ClassFile.of().parse(in.readAllBytes()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isApache(ClassEntry type) {
    return type.asInternalName().startsWith("org/apache/");
  }

  private static String formatMember(MemberRefEntry member) {
    return member.owner().asInternalName() + "." + member.name() + member.type();
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }
}
