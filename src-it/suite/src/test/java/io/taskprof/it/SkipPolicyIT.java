package io.taskprof.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class SkipPolicyIT {
  private static final String SKIP_API =
      "org\\.(junit|assertj|opentest4j)\\..*"
          + "(Assumptions|TestAbortedException|\\.Disabled|\\.condition\\..*)";

  /** A test that skips through another API would also skip in CI, without failing the build. */
  @Test
  void onlyTestAssumptionsSkipsTests() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(TestAssumptions.class)
        .should()
        .dependOnClassesThat()
        .haveNameMatching(SKIP_API)
        .check(new ClassFileImporter().importPackagesOf(TestAssumptions.class));
  }
}
