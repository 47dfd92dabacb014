package io.taskprof.it.jar;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Project;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

/**
 * The jar shares a class path with the user's job and the engine, so it must conflict with neither.
 */
class JarIT {
  private static final int JAVA_8 = 52;
  private static final String COMMONS = "io/taskprof/shaded/commons/";

  @Test
  void containsOnlyTaskprofPackageAndLicenceNotices() throws IOException {
    try (JarFile jar = new JarFile(Project.JAR.toFile())) {
      assertThat(jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName))
          .contains("META-INF/LICENSE", "META-INF/NOTICE")
          .filteredOn(name ->
              !name.matches(
                  "io/taskprof/.*|META-INF/(MANIFEST\\.MF|services/io\\.taskprof\\..*|licenses/.*|[^/]*(LICENSE|NOTICE)[^/]*)"))
          .isEmpty();
    }
  }

  @Test
  void everyClassLoadsOnJava8() throws IOException {
    Map<String, Integer> versions = new HashMap<>();
    try (JarFile jar = new JarFile(Project.JAR.toFile())) {
      for (JarEntry entry :
          jar.stream().filter(classEntry -> classEntry.getName().endsWith(".class")).toList()) {
        try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
          in.skipNBytes(6);
          versions.put(entry.getName(), in.readUnsignedShort());
        }
      }
    }
    assertThat(versions).containsEntry("io/taskprof/cli/Main.class", JAVA_8);
    assertThat(versions.entrySet())
        .filteredOn(classEntry -> classEntry.getValue() > JAVA_8)
        .isEmpty();
  }

  /** Every container downloads the jar. */
  @Test
  void commonsClassesAreSmallerThan900Kilobytes() throws IOException {
    try (JarFile jar = new JarFile(Project.JAR.toFile())) {
      assertThat(
              jar.stream()
                  .filter(entry -> entry.getName().startsWith(COMMONS))
                  .mapToLong(JarEntry::getCompressedSize)
                  .sum())
          .isBetween(1L, 900_000L);
    }
  }

  /** A profiled JVM never loads a class of the command line, so it loads none of Commons. */
  @Test
  void onlyTheCommandsReferenceCommonsClasses() throws IOException {
    try (JarFile jar = new JarFile(Project.JAR.toFile())) {
      List<JarEntry> classes =
          jar.stream()
              .filter(entry ->
                  entry.getName().matches("io/taskprof/(?!cli/|shaded/commons/).*\\.class"))
              .toList();
      assertThat(classes).isNotEmpty();
      for (JarEntry entry : classes) {
        try (InputStream in = jar.getInputStream(entry)) {
          assertThat(new String(in.readAllBytes(), StandardCharsets.ISO_8859_1))
              .as(entry.getName())
              .doesNotContainPattern("shaded[./]commons");
        }
      }
    }
  }
}
