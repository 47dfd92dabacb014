package io.taskprof.it.safety;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Project;
import io.taskprof.jobs.safety.AccountingScenarios;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Replaces calls of {@code currentTimeMillis} with {@link AccountingScenarios#currentTimeMillis}.
 */
final class WallClockRedirector {
  private WallClockRedirector() {}

  /** Writes copies of taskprof's classes that read the wall clock to {@code outputDirectory}. */
  static void writeRedirectedClasses(Path outputDirectory) throws IOException {
    ClassDesc clock = ClassDesc.of(AccountingScenarios.class.getName());
    ClassTransform redirect =
        ClassTransform.transformingMethodBodies((code, element) -> {
          if (element instanceof InvokeInstruction call
              && call.name().equalsString("currentTimeMillis")) {
            code.invokestatic(clock, "currentTimeMillis", call.typeSymbol());
          } else {
            code.with(element);
          }
        });
    try (JarFile jar = new JarFile(Project.JAR.toFile());
        URLClassLoader loader = new URLClassLoader(new URL[] {Project.JAR.toUri().toURL()})) {
      ClassFile classFile =
          ClassFile.of(
              ClassFile.ClassHierarchyResolverOption.of(
                  ClassHierarchyResolver.ofResourceParsing(loader)));
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("io/taskprof/(agent|profile|report)/.*\\.class")) {
          byte[] bytes = jar.getInputStream(entry).readAllBytes();
          if (new String(bytes, StandardCharsets.ISO_8859_1).contains("currentTimeMillis")) {
            Path copy = outputDirectory.resolve(entry.getName());
            Files.createDirectories(copy.getParent());
            Files.write(copy, classFile.transformClass(classFile.parse(bytes), redirect));
          }
        }
      }
    }
    assertThat(outputDirectory.resolve("io/taskprof/agent")).isNotEmptyDirectory();
  }
}
