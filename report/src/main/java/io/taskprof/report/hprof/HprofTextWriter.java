package io.taskprof.report.hprof;

import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.report.job.Job;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.render.text.TaskLogSummary;
import java.nio.charset.StandardCharsets;

/** Renders the text of {@code profile.out}. */
public final class HprofTextWriter {
  /** YARN's log page shows this many bytes from the end of a file. */
  private static final int TAIL_BYTES = 4096;

  /** No line may start with a record's keyword, or parsers would read it as a record. */
  private static final String PREAMBLE =
      "\n\nWritten by taskprof in the layout of hprof. Dates are UTC. A summary is at the end.\n\n"
          + "  THREAD        a thread, or a pool of them; # stands for a number in its name\n"
          + "  TRACE         the innermost frames of a stack, innermost first\n"
          + "  MONITOR TIME  time blocked on locks; count is the number of waits\n"
          + "  SITES         allocated and live heap; all are estimates from samples\n"
          + "  CPU SAMPLES   measured user and system time, in units of the interval;\n"
          + "                wait time is not included\n"
          + "  CPU TIME      self time of instrumented methods; count is the exact number of calls\n"
          + "\n--------\n\n";

  private HprofTextWriter() {}

  /**
   * Returns hprof's sections, formatted by the {@link PropertyKeys#OPTION_PREFIX} properties, then
   * a summary, then {@code closingLines}. The last two fit in 4 KB together.
   */
  public static String render(Profile profile, String closingLines) {
    HprofTraceTable traces = new HprofTraceTable();
    for (WeightedStacks stacks : profile.weightedStacks) {
      if (!stacks.labels.thread.isEmpty()) {
        traces.getThreadId(stacks.labels.thread);
      }
    }
    Job job = Job.of(profile);
    CharSequence sections = new HprofSectionWriter(job, profile, traces).render();
    StringBuilder out = new StringBuilder("JAVA PROFILE 1.0.1, created ");
    out.append(HprofFormat.formatDate(profile.startMillis)).append(PREAMBLE);
    traces.writeTo(out, !profile.getProperty(PropertyKeys.END).isEmpty());
    int maxSummaryBytes = TAIL_BYTES - closingLines.getBytes(StandardCharsets.UTF_8).length - 1;
    out.append(sections)
        .append('\n')
        .append(TaskLogSummary.render(new JobReport(job), Math.max(0, maxSummaryBytes)));
    return out.append(closingLines).toString();
  }
}
