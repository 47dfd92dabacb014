package io.taskprof.cli;

import io.taskprof.profile.format.RecordFilter;
import io.taskprof.report.format.TerminalText;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobBuilder;
import io.taskprof.report.job.StackQuery;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.stacks.CollapsedStacks;
import io.taskprof.report.stacks.StackKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code taskprof stacks}. */
@Command(
    name = "stacks",
    description = {
      "Prints collapsed stacks for speedscope or flamegraph.pl.",
      "Each line is 'root;...;leaf N', N in microseconds, or in bytes for alloc. CPU adds up to what the kernel measured: time without a stack has a label, such as [gc] or [unsampled]."
    },
    footer = {
      "  java -jar taskprof.jar stacks logs/ --kind cpu | flamegraph.pl > cpu.svg",
      "  java -jar taskprof.jar stacks logs/ --kind system --host node-3 --host node-7 -o slow.txt",
      "  java -jar taskprof.jar stacks logs/ --kind wait --stage reduce --phase shuffle"
    })
final class StacksCommand implements Callable<Integer> {
  private static final int MAX_LISTED_NAMES = 8;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "cpu (the default), user, system, wait, alloc or lock.")
  private StackKind kind = StackKind.CPU;

  @Option(names = "--stage", paramLabel = "S", description = "Only this stage. May be repeated.")
  private List<String> stages = new ArrayList<>();

  @Option(names = "--host", paramLabel = "H", description = "Only this host. May be repeated.")
  private List<String> hosts = new ArrayList<>();

  @Option(
      names = "--attempt",
      paramLabel = "A",
      description = "Only this attempt. May be repeated.")
  private List<String> attempts = new ArrayList<>();

  @Option(
      names = "--phase",
      paramLabel = "P",
      description = "Only this phase: map, sort, shuffle or reduce.")
  private @Nullable String phase;

  @Mixin private OutputOptions output = new OutputOptions();
  @Mixin private InputOptions inputs = new InputOptions();

  @Override
  public Integer call() throws IOException {
    output.checkTarget(inputs.getPaths());
    JobBuilder builder = new JobBuilder(attempts);
    inputs.forEachProfile(RecordFilter.forStacks(kind.query.metrics), builder::add);
    Job job = builder.build();
    StackQueryResult stacks = job.queryStacks(createQuery(job));
    if (stacks.getSampledTotal() == 0) {
      Stderr.printLine("warning: " + explainMissingSamples(job));
    }
    output.write(out -> CollapsedStacks.write(stacks, out));
    return 0;
  }

  private StackQuery createQuery(Job job) throws IOException {
    StackQuery query = kind.query;
    if (!stages.isEmpty()) {
      query =
          query.withStages(
              requireKnownNames(
                  "stage",
                  stages,
                  job.attempts.stream()
                      .flatMap(element -> Stream.of(element.stage, element.attempt.stage))));
    }
    if (!hosts.isEmpty()) {
      query =
          query.withHosts(
              requireKnownNames("host", hosts, job.hosts.stream().map(host -> host.name)));
    }
    if (!attempts.isEmpty()) {
      query =
          query.withAttempts(
              requireKnownNames(
                  "attempt",
                  attempts,
                  job.attempts.stream()
                      .flatMap(element -> Stream.of(element.id, element.attempt.id))));
    }
    if (phase != null) {
      requireKnownNames(
          "phase",
          Collections.singletonList(phase),
          job.attempts.stream()
              .flatMap(element -> element.attempt.phases.stream())
              .map(element -> element.name));
      query = query.withPhase(phase);
    }
    return query;
  }

  /**
   * Returns {@code requested}. Without this check, a misspelled name would give an empty result.
   */
  private static List<String> requireKnownNames(
      String noun, List<String> requested, Stream<String> present) throws IOException {
    Set<String> names = present.collect(Collectors.toCollection(LinkedHashSet::new));
    for (String name : requested) {
      if (!names.contains(name)) {
        throw new IOException(
            "no "
                + noun
                + " '"
                + name
                + "' in these profiles; they have "
                + (names.isEmpty() ? "none" : TerminalText.formatList(names, MAX_LISTED_NAMES)));
      }
    }
    return requested;
  }

  private String explainMissingSamples(Job job) {
    if (!job.hasSamples()) {
      return "these profiles contain counters only; for stacks, record with level=full";
    }
    return "no "
        + kind.key
        + " samples match"
        + (attempts.isEmpty()
            ? ""
            : "; the stacks of short attempts are merged by stage, so try --stage");
  }
}
