package io.taskprof.it;

import io.taskprof.it.launch.Jdk;
import java.util.Optional;
import org.opentest4j.TestAbortedException;

/**
 * Checks the prerequisites of tests and benchmarks. If one is missing, the test fails when the
 * environment variable {@code CI} is set, and is skipped otherwise.
 *
 * <p>The system property {@code needs.missing} is a regular expression. A prerequisite whose
 * description matches it skips the test even if it is present, also in CI. This tests the skip
 * paths.
 */
public final class TestAssumptions {
  private static final String DECLARED_MISSING = System.getProperty("needs.missing", "");

  private TestAssumptions() {}

  public static Jdk requireJdk(int version) {
    return requirePresent(Jdk.find(version), "JDK " + version + " (set JDK" + version + "_HOME)");
  }

  /**
   * Skips only through {@code needs.missing}. It covers the tests that require only the build's
   * JDK.
   */
  public static void requireChildProcesses() {
    require(true, "child processes");
  }

  public static <T> T requirePresent(Optional<T> resource, String description) {
    require(resource.isPresent(), description);
    return resource.orElseThrow();
  }

  public static void require(boolean available, String description) {
    if (!description.matches(DECLARED_MISSING)) {
      if (available) {
        return;
      }
      if (System.getenv("CI") != null) {
        throw new AssertionError("missing prerequisite: " + description);
      }
    }
    System.err.println("Skipping, missing prerequisite: " + description);
    throw new TestAbortedException("missing prerequisite: " + description);
  }
}
