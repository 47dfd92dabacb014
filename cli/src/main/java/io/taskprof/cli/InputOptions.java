package io.taskprof.cli;

import io.taskprof.cli.input.ProfileLoader;
import io.taskprof.profile.Profile;
import io.taskprof.profile.format.RecordFilter;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobBuilder;
import io.taskprof.report.job.TimeRangeFilter;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A mixin for the PATHs of a command, with {@code --since} and {@code --until}. */
final class InputOptions {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = {
        "A profile, a JFR recording or the output of yarn logs; a directory, zip or tar archive of them; any of these files in gzip or bzip2; - for stdin. Under 'hadoop jar', also an application id or a Hadoop URI."
      })
  private List<String> paths = new ArrayList<>();

  @Mixin private TimeRangeOptions timeRange = new TimeRangeOptions();

  List<String> getPaths() {
    return paths;
  }

  Job readJob() throws IOException {
    return readJob(paths, timeRange.toFilter());
  }

  static Job readJob(List<String> paths, TimeRangeFilter range) throws IOException {
    JobBuilder builder = new JobBuilder();
    forEachProfile(paths, range, RecordFilter.ALL, builder::add);
    return builder.build();
  }

  /**
   * Passes each profile to {@code visitor}, from several threads. Copies of a profile are not
   * deduplicated.
   */
  void forEachProfile(RecordFilter filter, Consumer<Profile> visitor) throws IOException {
    // Clipping a profile to a time range requires all of its snapshots.
    forEachProfile(
        paths, timeRange.toFilter(), timeRange.isUnbounded() ? filter : RecordFilter.ALL, visitor);
  }

  private static void forEachProfile(
      List<String> paths, TimeRangeFilter range, RecordFilter filter, Consumer<Profile> visitor)
      throws IOException {
    AtomicLong matchCount = new AtomicLong();
    AtomicLong firstMillis = new AtomicLong(Long.MAX_VALUE);
    AtomicLong lastMillis = new AtomicLong();
    ProfileLoader.load(
        paths,
        filter,
        profile -> {
          firstMillis.accumulateAndGet(profile.startMillis, Math::min);
          lastMillis.accumulateAndGet(profile.getLastSnapshot().timeMillis, Math::max);
          if (range.overlaps(profile)) {
            matchCount.incrementAndGet();
            visitor.accept(range.clip(profile));
          }
        },
        Stderr::printLine);
    if (matchCount.get() == 0) {
      throw new IOException(
          "no profile within --since and --until: the profiles range from "
              + Instant.ofEpochMilli(firstMillis.get())
              + " to "
              + Instant.ofEpochMilli(lastMillis.get()));
    }
  }
}
