package io.taskprof.cli;

import io.taskprof.cli.input.LocalPaths;
import io.taskprof.profile.format.RecordFilter;
import io.taskprof.report.model.fleet.ClusterNodesSnapshot;
import io.taskprof.report.model.fleet.FleetBuilder;
import io.taskprof.report.model.fleet.FleetReport;
import io.taskprof.report.render.csv.FleetCsvRenderer;
import io.taskprof.report.render.html.FleetHtmlRenderer;
import io.taskprof.report.render.json.FleetJsonRenderer;
import io.taskprof.report.render.text.FleetTextRenderer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code taskprof fleet}. */
@Command(
    name = "fleet",
    description =
        "Aggregates many jobs: reserved and used resources, the largest waste, slow hosts, and trends.",
    footer = {
      "  java -jar taskprof.jar fleet summaries/ --nodes nodes.json -o fleet.html",
      "  java -jar taskprof.jar fleet summaries/ --format csv --by user"
    })
final class FleetCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON,
    HTML,
    CSV
  }

  @Mixin private InputOptions inputs = new InputOptions();

  @Option(
      names = "--nodes",
      paramLabel = "FILE",
      description =
          "The ResourceManager's /ws/v1/cluster/nodes, saved as JSON, for the funnel and the stranded capacity. Several snapshots are averaged.")
  private List<String> nodeFiles = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text, json, html or csv. Default: by the name of the output file, else text.")
  private @Nullable Format format;

  @Option(
      names = "--by",
      paramLabel = "ROWS",
      description =
          "For CSV, a row for each job (default), application, user, queue, host or time.")
  private FleetCsvRenderer.@Nullable Grouping by;

  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public Integer call() throws IOException {
    Format outputFormat = format == null ? output.inferFormat(Format.TEXT) : format;
    if (by != null && outputFormat != Format.CSV) {
      throw new IOException("--by selects the rows of CSV: add --format csv");
    }
    output.checkTarget(inputs.getPaths());
    output.checkTarget(nodeFiles);
    List<ClusterNodesSnapshot> snapshots = new ArrayList<>();
    for (String file : nodeFiles) {
      try (InputStream in = Files.newInputStream(LocalPaths.of(file))) {
        snapshots.addAll(ClusterNodesSnapshot.readAll(in));
      } catch (IOException e) {
        throw new IOException(file + ": " + LocalPaths.getReason(e), e);
      }
    }
    FleetBuilder builder = new FleetBuilder();
    inputs.forEachProfile(RecordFilter.ALL, builder::add);
    FleetReport fleet = builder.build(snapshots);
    output.write(out -> {
      if (outputFormat == Format.TEXT) {
        out.write(FleetTextRenderer.render(fleet));
      } else if (outputFormat == Format.JSON) {
        FleetJsonRenderer.write(fleet, out);
      } else if (outputFormat == Format.HTML) {
        FleetHtmlRenderer.write(fleet, out);
      } else {
        FleetCsvRenderer.write(fleet, by == null ? FleetCsvRenderer.Grouping.JOB : by, out);
      }
    });
    return 0;
  }
}
