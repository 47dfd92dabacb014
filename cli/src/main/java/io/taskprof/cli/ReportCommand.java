package io.taskprof.cli;

import io.taskprof.report.ReportFormat;
import io.taskprof.report.model.JobReport;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code taskprof report}. */
@Command(
    name = "report",
    description = "Merges profiles into one report: findings, then where the time went.",
    footer = {
      "  java -jar taskprof.jar report userlogs/application_1700000000000_0042",
      "  java -jar taskprof.jar report logs/ --format html -o job.html",
      "  java -jar taskprof.jar report saved-yarn-logs.txt.gz --format json --since 15m",
      "  yarn logs -applicationId application_1700000000000_0042 | java -jar taskprof.jar report -",
      "  hadoop jar taskprof.jar report application_1700000000000_0042"
    })
final class ReportCommand implements Callable<Integer> {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text, json or html. Default: by the name of the output file, else text.")
  private @Nullable ReportFormat format;

  @Mixin private OutputOptions output = new OutputOptions();
  @Mixin private InputOptions inputs = new InputOptions();

  @Override
  public Integer call() throws IOException {
    output.checkTarget(inputs.getPaths());
    JobReport report = new JobReport(inputs.readJob());
    ReportFormat outputFormat = format == null ? output.inferFormat(ReportFormat.TEXT) : format;
    output.write(out -> outputFormat.write(report, out));
    return 0;
  }
}
