package io.taskprof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the class and package names in the string literals of all modules' main sources. */
class ClassNameLiteralsTest {
  private static final List<String> MODULES =
      List.of("profile", "report", "agent-core", "hadoop-integration", "spark-plugin", "cli");

  /** Names that exist only in the shaded jar or at run time. */
  private static final Pattern GENERATED =
      Pattern.compile("io\\.taskprof\\.(shaded\\.|agent\\.jvm\\.IsolatedAccessor)");

  private static final Pattern STRING_LITERAL = Pattern.compile("\"(?:\\\\.|[^\"\\\\\\n])*+\"");
  private static final Pattern NAME = Pattern.compile("io[./]taskprof[./][\\w./]*");

  @Test
  void everyNameInStringLiteralExists() throws IOException {
    List<String> classNames = new ArrayList<>();
    List<String> literalNames = new ArrayList<>();
    for (String module : MODULES) {
      Path sourceRoot = Path.of("..", module, "src/main/java");
      try (Stream<Path> paths = Files.walk(sourceRoot)) {
        for (Path file : paths.filter(Files::isRegularFile).toList()) {
          classNames.add(
              sourceRoot.relativize(file).toString().replace(".java", "").replace('/', '.'));
          findAll(STRING_LITERAL, Files.readString(file))
              .flatMap(literal -> findAll(NAME, literal))
              .forEach(name -> literalNames.add(name.replace('/', '.')));
        }
      }
    }
    assertThat(literalNames).contains("io.taskprof.spark.SparkInstrumentation");
    assertThat(literalNames)
        .filteredOn(name -> !GENERATED.matcher(name).matches() && !exists(name, classNames))
        .as("stale class or package names")
        .isEmpty();
  }

  /** A {@code name} with a trailing dot is a package. */
  private static boolean exists(String name, List<String> classNames) {
    return name.endsWith(".")
        ? classNames.stream().anyMatch(className -> className.startsWith(name))
        : classNames.contains(name);
  }

  private static Stream<String> findAll(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(MatchResult::group);
  }
}
