package io.taskprof.it.jar;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.taskprof.it.launch.Project;
import io.taskprof.report.analysis.JobAnalysis;
import io.taskprof.report.job.Job;
import io.taskprof.report.rules.Rule;
import io.taskprof.report.rules.RuleEngine;
import io.taskprof.report.rules.catalog.RuleCatalog;
import java.io.IOException;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Checks the dependencies between the packages of the packaged jar. */
class ArchitectureIT {
  private static JavaClasses classes;

  @BeforeAll
  static void readJar() throws IOException {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    try (JarFile jar = new JarFile(Project.JAR.toFile())) {
      classes =
          new ClassFileImporter()
              .withImportOption(location -> !location.contains("io/taskprof/shaded/"))
              .importJar(jar);
    }
  }

  @Test
  void modulesDependOnlyOnLowerLayers() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("profile")
        .definedBy("io.taskprof.profile..")
        .layer("report")
        .definedBy("io.taskprof.report..")
        .layer("agent")
        .definedBy("io.taskprof.agent..")
        .layer("hadoop")
        .definedBy("io.taskprof.hadoop..")
        .layer("spark")
        .definedBy("io.taskprof.spark..")
        .layer("cli")
        .definedBy("io.taskprof.cli..")
        .whereLayer("profile")
        .mayNotAccessAnyLayer()
        .whereLayer("report")
        .mayOnlyAccessLayers("profile")
        .whereLayer("agent")
        .mayOnlyAccessLayers("profile", "report")
        .whereLayer("hadoop")
        .mayOnlyAccessLayers("profile", "report", "agent")
        .whereLayer("spark")
        .mayOnlyAccessLayers("profile", "report", "agent")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .ensureAllClassesAreContainedInArchitecture()
        .check(classes);
  }

  @Test
  void engineLibrariesAreUsedOnlyByTheirModules() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.taskprof.hadoop..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("org.apache.hadoop..", "org.apache.tez..")
                .and(not(resideInAnyPackage("org.apache.hadoop.conf"))))
        .check(classes);
    // Hadoop's Configuration is part of Spark's own API, so every Spark JVM has it.
    assertUsedOnlyIn(
        List.of("io.taskprof.hadoop..", "io.taskprof.spark"), "org.apache.hadoop.conf");
    assertUsedOnlyIn(List.of("io.taskprof.spark.."), "org.apache.spark..", "scala..");
    assertUsedOnlyIn(List.of("io.taskprof.cli.."), "io.taskprof.shaded.picocli..");
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.taskprof.(**)").should().beFreeOfCycles().check(classes);
  }

  @Test
  void onlyTheSparkPluginDependsOnTheCompositionRoot() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.taskprof.agent")
        .and()
        .haveNameNotMatching("io\\.taskprof\\.spark\\.TaskprofPlugin(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.taskprof.agent")
        .check(classes);
  }

  @Test
  void onlyTheCompositionRootDependsOnHprofOptions() {
    assertUsedOnlyIn(List.of("io.taskprof.agent", "io.taskprof.agent.hprof"), "..agent.hprof");
  }

  @Test
  void reportPackagesDependOnlyOnEarlierSteps() {
    List<String> steps = List.of("format", "job", "stacks", "analysis", "rules", "model", "render");
    List<String> packages = steps.stream().map(step -> "..report." + step + "..").toList();
    for (int index = 1; index < packages.size(); index++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages.subList(0, index).toArray(String[]::new))
          .should()
          .dependOnClassesThat()
          .resideInAPackage(packages.get(index))
          .check(classes);
    }
  }

  @Test
  void renderersReadOnlyComputedResults() {
    noClasses()
        .that()
        .resideInAPackage("..report.render..")
        .should()
        .dependOnClassesThat(
            belongToAnyOf(Job.class, JobAnalysis.class, RuleCatalog.class, RuleEngine.class))
        .check(classes);
  }

  @Test
  void rulesHaveOnlyFinalFields() {
    fields()
        .that()
        .areDeclaredInClassesThat()
        .areAssignableTo(Rule.class)
        .should()
        .beFinal()
        .check(classes);
  }

  private static void assertUsedOnlyIn(List<String> allowedPackages, String... usedPackages) {
    noClasses()
        .that()
        .resideOutsideOfPackages(allowedPackages.toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(usedPackages)
        .check(classes);
  }
}
