package io.taskprof.report.rules;

import static io.taskprof.report.rules.FindingsProfileBuilder.createCpuBound;
import static io.taskprof.report.rules.FindingsProfileBuilder.getIds;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.Counter;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules for exceptions and logging, and what all rules for a category of CPU time share. */
class CpuCategoryRulesTest {
  private static final String THROW =
      " java.lang.NumberFormatException.<init> java.lang.IllegalArgumentException.<init>"
          + " java.lang.Throwable.<init> java.lang.Throwable.fillInStackTrace";

  /** Creates a job with 10 s of CPU time. {@code frames} are root first, separated by spaces. */
  private static FindingsProfileBuilder createJob(double stackSeconds, String frames) {
    return createCpuBound(10, 0).stack(StackMetric.USER, stackSeconds, frames.split(" "));
  }

  @Test
  void namesExceptionAndMethodThatCausesIt() {
    Finding finding =
        createJob(6, "app.Main.run app.Row.parse java.lang.Integer.parseInt" + THROW)
            .assertOnlyFinding("exception-heavy");

    assertThat(finding.summary)
        .isEqualTo(
            "In stage 4, creating java.lang.NumberFormatException uses 60% of the tasks' CPU time. The top stack is in app.Row.parse.");
    assertThat(finding.remedy).startsWith("In app.Row.parse,");
    assertThat(finding.lostNanos).isEqualTo(6_000_000_000L);
  }

  @Test
  void doesNotNameConstructorOfJobExceptionAsCause() {
    assertThat(
            createJob(
                    6,
                    "app.Row.check app.RowException.<init> java.lang.Exception.<init> java.lang.Throwable.<init>")
                .assertOnlyFinding("exception-heavy")
                .summary)
        .contains("creating app.RowException")
        .endsWith("app.Row.check.");
  }

  @Test
  void doesNotProposeEditingEngineCode() {
    assertThat(
            createJob(6, "org.apache.spark.sql.catalyst.csv.UnivocityParser.convert" + THROW)
                .assertOnlyFinding("exception-heavy")
                .remedy)
        .startsWith("Filter out");
  }

  @Test
  void ignoresExceptionsBelowThresholdOrInClassLoading() {
    createJob(2.4, "app.Row.parse" + THROW).assertNoFindings();
    createJob(6, "app.Main.run java.lang.ClassLoader.loadClass" + THROW).assertNoFindings();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "java.util.logging.Logger.info java.util.logging.LogRecord.inferCaller java.lang.Throwable.<init>",
        "org.slf4j.impl.Log4jLoggerAdapter.info org.apache.log4j.Category.log app.Row.toString",
        "org.apache.logging.slf4j.Log4jLogger.info org.apache.logging.log4j.spi.AbstractLogger.logIfEnabled",
        "ch.qos.logback.classic.Logger.info ch.qos.logback.core.OutputStreamAppender.append",
        "java.io.PrintStream.println java.io.PrintStream.write java.io.FileOutputStream.writeBytes"
      })
  void namesMethodThatLogs(String loggerFrames) {
    Finding finding =
        createJob(7, "app.Main.run app.Mapper.map " + loggerFrames)
            .property(PropertyKeys.ENGINE, "spark")
            .assertOnlyFinding("logging-heavy");

    assertThat(finding.summary).contains("70%").endsWith("app.Mapper.map.");
    assertThat(finding.remedy)
        .isEqualTo("In app.Mapper.map, replace the message for each record with an accumulator.");
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.log4j.Category.info, log4j.logger.org.apache.lib.Reader=WARN",
    "org.slf4j.impl.Log4jLoggerAdapter.warn org.apache.log4j.Category.log, log4j.logger.org.apache.lib.Reader=ERROR",
    "org.apache.lib.Reader.logInfo org.apache.spark.internal.Logging.logInfo org.apache.logging.log4j.core.Logger.log,"
        + " logger.verbose.name=org.apache.lib.Reader and logger.verbose.level=WARN",
    "ch.qos.logback.classic.Logger.error, name=\"org.apache.lib.Reader\" level=\"OFF\"",
    "java.util.logging.Logger.warning, org.apache.lib.Reader.level=SEVERE"
  })
  void raisesLevelOfLibraryLoggerAboveItsMessage(String loggerFrames, String expectedChange) {
    Finding finding =
        createJob(7, "app.Mapper.map org.apache.lib.Reader$Page.next " + loggerFrames)
            .assertOnlyFinding("logging-heavy");

    assertThat(finding.summary).endsWith("org.apache.lib.Reader$Page.next.");
    assertThat(finding.remedy).contains(expectedChange);
  }

  @Test
  void namesMethodWithLargestTotalInsteadOfLargestStack() {
    FindingsProfileBuilder job = createJob(3, "app.A.a java.util.logging.Logger.info");
    job.stack(StackMetric.USER, 2, "app.B.b", "java.util.logging.Logger.info");
    job.stack(StackMetric.USER, 2, "app.B.b", "java.util.logging.Logger.warning");

    assertThat(job.assertOnlyFinding("logging-heavy").summary).endsWith("app.B.b.");
  }

  @Test
  void doesNotReportWritesOfPrintingAsTinyIo() {
    String[] frames = {
      "app.Mapper.map", "java.io.PrintStream.println", "java.io.FileOutputStream.writeBytes"
    };

    createCpuBound(7, 3)
        .counter(Counter.WRITE_CALLS, 3e6)
        .counter(Counter.WRITTEN_BYTES, 6e7)
        .stack(StackMetric.USER, 6, frames)
        .stack(StackMetric.SYSTEM, 3, frames)
        .assertOnlyFinding("logging-heavy");
  }

  @Test
  void explainsOnlySystemTimeOfItsOwnStacks() {
    String[] frames = {"app.Mapper.map", "java.util.logging.Logger.info"};

    createCpuBound(5, 5).stack(StackMetric.SYSTEM, 5, frames).assertOnlyFinding("logging-heavy");
    assertThat(getIds(createCpuBound(5, 5).stack(StackMetric.USER, 5, frames).evaluateRules()))
        .containsExactly("logging-heavy", "unexplained-system-cpu");
  }
}
