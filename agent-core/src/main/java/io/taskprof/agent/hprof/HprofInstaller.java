package io.taskprof.agent.hprof;

import io.taskprof.agent.engine.EngineTransformer;
import io.taskprof.agent.instrument.AllocationCounters;
import io.taskprof.agent.instrument.MethodTimingProfiler;
import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.AgentOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The entry point of this package. Installs the listeners that hprof's options require, each only
 * once even if options are added later.
 */
public final class HprofInstaller {
  private final AgentContext context;
  private final Set<String> installed = new HashSet<>();
  private @Nullable DumpTrigger trigger;

  public HprofInstaller(AgentContext context) {
    this.context = context;
  }

  /** Runs on the attaching thread, which for the agent is before {@code main}. */
  public void install() {
    AgentOptions options = context.getOptions();
    try {
      if (trigger == null) {
        trigger = new DumpTrigger(context);
        context.addListener(trigger);
        context.addListener(new HprofOutputWriter(context, trigger));
      }
      if (options.is(AgentOption.HELP, "y") && installed.add("help")) {
        printHelp();
      }
      if (isHeapMode(options, "sites") && installed.add("sites")) {
        context.addListener(new AllocationSiteProfiler(context, trigger));
      }
      if (options.is(AgentOption.MONITOR, "y") && installed.add("monitor")) {
        context.addEventConsumer(new MonitorThresholdOverride());
      }
      if (isHeapMode(options, "dump") && installed.add("dump")) {
        context.addListener(new HeapDumper(context, trigger));
      }
      if (options.is(AgentOption.FORMAT, "b") && !isHeapMode(options, "dump")) {
        AgentLog.warn("format=b is for heap dumps, which need heap=dump; the profile is text");
      }
      if (options.isMethodTimingEnabled() && !installed.contains("times")) {
        installMethodTiming();
      }
      installStartupInstrumentation();
    } catch (Throwable e) {
      AgentLog.logError("setting up hprof's options", e);
    }
  }

  private void installStartupInstrumentation() throws ReflectiveOperationException {
    AgentOptions options = context.getOptions();
    Instrumentation instrumentation = context.getInstrumentation();
    if (instrumentation == null
        || !options.is(AgentOption.LEVEL, "full")
        || options.getNumber(AgentOption.DELAY) > 0
        || !ThreadClocks.AVAILABLE) {
      return;
    }
    boolean sites = isHeapMode(options, "sites");
    if (sites && installed.add("allocation counters")) {
      AllocationCounters.start(instrumentation);
    }
    // An engine takes longer to start than JFR does.
    if ((sites || options.is(AgentOption.MONITOR, "y"))
        && !EngineTransformer.isEngineMainClass(context.getMainClass())
        && installed.add("startup barrier")) {
      instrumentation.addTransformer(new JfrStartupBarrier(context, instrumentation));
    }
  }

  static boolean isHeapMode(AgentOptions options, String mode) {
    return options.is(AgentOption.HEAP, mode) || options.is(AgentOption.HEAP, "all");
  }

  private void installMethodTiming() throws ReflectiveOperationException {
    Instrumentation instrumentation = context.getInstrumentation();
    if (instrumentation == null) {
      AgentLog.warn("cpu=times needs -javaagent, as a plugin cannot instrument methods");
    } else {
      installed.add("times");
      context.addListener(MethodTimingProfiler.start(context, instrumentation));
    }
  }

  /** Prints to stderr, because stdout belongs to the task. */
  private static void printHelp() throws IOException {
    try (BufferedReader help =
        new BufferedReader(
            new InputStreamReader(
                HprofInstaller.class.getResourceAsStream("help.txt"), StandardCharsets.UTF_8))) {
      for (String line = help.readLine(); line != null; line = help.readLine()) {
        System.err.println(line);
      }
    }
  }
}
