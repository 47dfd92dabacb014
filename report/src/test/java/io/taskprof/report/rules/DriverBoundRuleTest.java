package io.taskprof.report.rules;

import static io.taskprof.report.rules.FindingsProfileBuilder.onHost;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.PropertyKeys;
import org.junit.jupiter.api.Test;

class DriverBoundRuleTest {
  private static final String MAIN = "app.Job.main";
  private static final String ANALYZE = "org.apache.spark.sql.catalyst.analysis.Analyzer.execute";
  private static final String COLLECT = "org.apache.spark.sql.Dataset.collectFromPlan";
  private static final String[] WITH_COLUMN = {
    MAIN, "app.Job.addColumns", "org.apache.spark.sql.Dataset.withColumn", ANALYZE
  };

  @Test
  void reportsPlanningWithoutWarmUp() {
    Finding finding = createDriver(30, 22, WITH_COLUMN).assertOnlyFinding("driver-bound");

    assertThat(finding.summary)
        .isEqualTo(
            "No task runs for 75% of the application's 40.0 s, mainly because the driver plans"
                + " queries. The top call is Dataset.withColumn, called by app.Job.addColumns.");
    assertThat(finding.lostNanos).isEqualTo(20_000_000_000L);
    assertThat(finding.severity).isEqualTo(Severity.WARNING);
    assertThat(finding.remedy).contains("one select()");
  }

  @Test
  void includesRunQueueWaitOfDriver() {
    FindingsProfileBuilder driver = createDriver(50, 12, WITH_COLUMN).driverThread(12, 24);

    assertThat(driver.assertOnlyFinding("driver-bound").lostNanos).isEqualTo(30_000_000_000L);
  }

  @Test
  void namesApiMethodThatPythonCalls() {
    assertThat(
            createDriver(
                    30, 22, "py4j.Gateway.invoke", "org.apache.spark.sql.Dataset.union", ANALYZE)
                .assertOnlyFinding("driver-bound"))
        .matches(finding -> finding.summary.endsWith("Dataset.union, called by Python code."))
        .matches(finding -> finding.remedy.contains("checkpoint()"));
  }

  @Test
  void selectsRemedyByInnermostActivity() {
    String list = "org.apache.spark.util.HadoopFSUtils$.listLeafFiles";

    assertThat(getRemedy(MAIN, ANALYZE, list, "com.amazonaws.S3.list")).startsWith("List fewer");
    assertThat(getRemedy(MAIN, COLLECT)).contains("instead of collecting");
    assertThat(getRemedy(MAIN, COLLECT, ANALYZE)).startsWith("Plan less");
    assertThat(getRemedy(MAIN, "app.Job.score", "java.lang.Math.pow")).startsWith("Move this work");
  }

  @Test
  void ignoresStartUp() {
    createDriver(30, 22, MAIN, "org.apache.spark.SparkContext.<init>").assertNoFindings();
    createDriver(30, 22, MAIN, ANALYZE, "java.lang.ClassLoader.loadClass").assertNoFindings();
    createDriver(5, 4.5, WITH_COLUMN).assertNoFindings();
  }

  @Test
  void ignoresIdleAndStreamingDrivers() {
    createDriver(3_600, 60, WITH_COLUMN).assertNoFindings();
    createDriver(
            30, 22, "org.apache.spark.sql.execution.streaming.StreamExecution.runStream", ANALYZE)
        .assertNoFindings();
  }

  @Test
  void ignoresLibraryThatSparkCalls() {
    createDriver(30, 22, MAIN, "org.apache.spark.ml.Predictor.fit", "breeze.LBFGS.next")
        .assertNoFindings();
  }

  @Test
  void ignoresPlanningWhileTasksRun() {
    createLocalDriver()
        .idle(30)
        .task("0", 30, 30, 0)
        .driverStack(30, 25, WITH_COLUMN)
        .assertNoFindings();
  }

  @Test
  void requiresProfilesOfAllStages() {
    createDriver(30, 22, WITH_COLUMN).startedAttempts("unprofiled", 100).assertNoFindings();
  }

  private static String getRemedy(String... rootFirst) {
    return createDriver(30, 22, rootFirst).assertOnlyFinding("driver-bound").remedy;
  }

  /** The driver uses {@code cpuSeconds} within {@code idleSeconds}, and then a task takes 10 s. */
  private static FindingsProfileBuilder createDriver(
      double idleSeconds, double cpuSeconds, String... rootFirst) {
    return createLocalDriver()
        .idle(idleSeconds)
        .driverStack(idleSeconds, cpuSeconds, rootFirst)
        .task("0", 10, 10, 0);
  }

  private static FindingsProfileBuilder createLocalDriver() {
    return onHost("node")
        .property(PropertyKeys.ENGINE, "spark")
        .property(PropertyKeys.ROLE, "master");
  }
}
