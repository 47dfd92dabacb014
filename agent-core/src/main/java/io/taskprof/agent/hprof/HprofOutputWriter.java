package io.taskprof.agent.hprof;

import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.AgentOptions;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * Writes or sends {@code profile.out}, according to {@code doe}, {@code format} and {@code net}.
 */
final class HprofOutputWriter implements RecorderListener {
  private static final String PLACEHOLDER_TEXT =
      "\n\ndoe=n: the tables are written on SIGQUIT. The .jsonl file is complete in any case.\n";

  private final AgentContext context;
  private final DumpTrigger trigger;
  private boolean written;

  HprofOutputWriter(AgentContext context, DumpTrigger trigger) {
    this.context = context;
    this.trigger = trigger;
  }

  @Override
  public boolean writeText(String text, ProfileFiles files) {
    AgentOptions options = context.getOptions();
    Path file =
        HeapDumper.usesFileOption(options, files) ? files.getSibling(".txt") : files.getTextFile();
    if (trigger.isDue() || options.is(AgentOption.DOE, "y")) {
      files.writeText(file, text);
    } else if (!written) {
      files.writeText(file, text.substring(0, text.indexOf('\n')) + PLACEHOLDER_TEXT);
    }
    written = true;
    if (trigger.isDue() && options.is(AgentOption.VERBOSE, "y")) {
      System.err.println("taskprof: wrote " + file);
    }
    if (trigger.isDue() && options.has(AgentOption.NET)) {
      SocketReportSender.send(
          options.getString(AgentOption.NET), text.getBytes(StandardCharsets.UTF_8));
    }
    return true;
  }
}
