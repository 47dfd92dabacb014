package io.taskprof.agent.instrument;

import java.util.ArrayList;
import java.util.List;

/**
 * The parsed value of {@code include=}: names of packages, classes or methods. To avoid shell
 * quoting, a dot also matches {@code $}, and {@code new} matches a constructor.
 */
final class IncludeFilter {
  /** Each ends with a dot, unless the name had a trailing {@code *}. */
  private final List<String> prefixes = new ArrayList<>();

  IncludeFilter(List<String> names) {
    for (String name : names) {
      if (name.endsWith("*")) {
        prefixes.add(normalize(name.substring(0, name.length() - 1)));
      } else if (!name.isEmpty()) {
        prefixes.add(normalize(name + "."));
      }
    }
  }

  boolean isEmpty() {
    return prefixes.isEmpty();
  }

  /** Returns whether any method of {@code className} can be included. */
  boolean mayIncludeClass(String className) {
    String name = normalize(className + ".");
    for (String prefix : prefixes) {
      if (name.startsWith(prefix) || prefix.startsWith(name)) {
        return true;
      }
    }
    return isEmpty();
  }

  /** Returns whether {@code pkg.Class.method} is included. An empty filter includes all methods. */
  boolean includesMethod(String method) {
    String name = normalize(method + ".");
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return isEmpty();
  }

  /** The class of Scala's {@code object Foo} is {@code Foo$}, which {@code Foo} must match. */
  private static String normalize(String name) {
    return name.replace("<init>", "new").replace('$', '.').replace('/', '.').replace("..", ".");
  }
}
