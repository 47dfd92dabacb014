package io.taskprof.report.render.html;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.metrics.Bottleneck;
import io.taskprof.report.rules.ReportView;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

/** Fails if a Java constant is added or renamed without the script that refers to it by name. */
class PageScriptsTest {
  @Test
  void overviewLinksToEveryReportView() throws IOException {
    String script = readScript("job/overview.js");
    for (ReportView view : ReportView.values()) {
      assertThat(script).contains(" " + view.name() + ":");
    }
  }

  @Test
  void utilisationViewShowsEveryBottleneck() throws IOException {
    String script = readScript("job/utilisation.js");
    for (Bottleneck bottleneck : Bottleneck.values()) {
      assertThat(script).contains("member: '" + bottleneck.key + "'");
    }
  }

  @Test
  void flameGraphsShowEveryAdditiveStackMetric() throws IOException {
    String script = readScript("flame/tree.js");
    for (StackMetric metric : StackMetric.values()) {
      if (!metric.isJvmOverhead()) {
        assertThat(script).contains("metric: '" + metric.key + "'");
      }
    }
  }

  private static String readScript(String name) throws IOException {
    try (InputStream in = HtmlTemplate.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
