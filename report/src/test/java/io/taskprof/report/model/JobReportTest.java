package io.taskprof.report.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.report.ReportFormat;
import io.taskprof.report.analysis.usage.Utilisation;
import io.taskprof.report.format.Schema;
import io.taskprof.report.job.TestProfileBuilder;
import io.taskprof.report.render.text.TaskLogSummary;
import io.taskprof.report.stacks.StackKind;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class JobReportTest {
  @Test
  void computesExpensivePartsOnce() {
    JobReport report = createReport();

    assertThat(report.getFindings()).isNotEmpty().isSameAs(report.getFindings());
    assertThat(report.getUtilisation()).isSameAs(report.getUtilisation());
    assertThat(report.stacks.getStacks(StackKind.CPU))
        .isSameAs(report.stacks.getStacks(StackKind.CPU));
  }

  @Test
  void outputDoesNotDependOnFormatsRenderedBefore() throws IOException {
    JobReport shared = createReport();
    for (ReportFormat format : ReportFormat.values()) {
      render(format, shared);
    }

    for (ReportFormat format : ReportFormat.values()) {
      assertThat(render(format, shared)).isEqualTo(render(format, createReport()));
    }
  }

  @Test
  void taskLogSummaryLoadsNoSchemaAndNoUtilisation() throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    Set<String> loadedClasses = new HashSet<>();
    try (URLClassLoader loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            loadedClasses.add(name);
            return super.findClass(name);
          }
        }) {
      ((Runnable) loader.loadClass(SummaryTask.class.getName()).getConstructor().newInstance())
          .run();
    }

    assertThat(loadedClasses)
        .contains(TaskLogSummary.class.getName())
        .doesNotContain(Schema.class.getName(), Utilisation.class.getName());
  }

  /** Renders a summary with the classes of the loader that loads this class. */
  public static final class SummaryTask implements Runnable {
    @Override
    public void run() {
      TaskLogSummary.render(createReport(), 3500);
    }
  }

  private static JobReport createReport() {
    return new JobReport(TestProfileBuilder.createTypical("a", "node-1").buildJob());
  }

  private static String render(ReportFormat format, JobReport report) throws IOException {
    StringWriter out = new StringWriter();
    format.write(report, out);
    return out.toString();
  }
}
