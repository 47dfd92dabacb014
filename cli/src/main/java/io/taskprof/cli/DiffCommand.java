package io.taskprof.cli;

import io.taskprof.report.ReportFormat;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.TimeRangeFilter;
import io.taskprof.report.model.diff.DiffReport;
import io.taskprof.report.render.html.DiffHtmlRenderer;
import io.taskprof.report.render.json.DiffJsonRenderer;
import io.taskprof.report.render.text.DiffTextRenderer;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code taskprof diff}. */
@Command(
    name = "diff",
    description = "Compares two runs: cost per unit of work by stage, stacks, and findings.",
    footer = {
      "  java -jar taskprof.jar diff monday/ tuesday/",
      "  java -jar taskprof.jar diff before.log.gz after.log.gz -o diff.html"
    })
final class DiffCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "BEFORE", description = "Any PATH that report takes.")
  private String before = "";

  @Parameters(index = "1", paramLabel = "AFTER", description = "Any PATH that report takes.")
  private String after = "";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text, json or html. Default: by the name of the output file, else text.")
  private @Nullable ReportFormat format;

  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public Integer call() throws IOException {
    if (before.equals("-") && after.equals("-")) {
      throw new IOException("only one of BEFORE and AFTER can be stdin");
    }
    output.checkTarget(Arrays.asList(before, after));
    DiffReport diff = new DiffReport(readJob(before), readJob(after));
    ReportFormat outputFormat = format == null ? output.inferFormat(ReportFormat.TEXT) : format;
    output.write(out -> {
      if (outputFormat == ReportFormat.TEXT) {
        out.write(DiffTextRenderer.render(diff));
      } else if (outputFormat == ReportFormat.JSON) {
        DiffJsonRenderer.write(diff, out);
      } else {
        DiffHtmlRenderer.write(diff, out);
      }
    });
    return 0;
  }

  private static Job readJob(String path) throws IOException {
    return InputOptions.readJob(
        Collections.singletonList(path), new TimeRangeFilter(Long.MIN_VALUE, Long.MAX_VALUE));
  }
}
