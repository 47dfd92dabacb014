package io.taskprof.agent.jfr;

import io.taskprof.agent.jvm.DiagnosticCommands;
import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.agent.output.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Excludes the profiler's background code from the C2 compiler. Compiling it would cost more CPU
 * time than it saves, and more memory than the rest of the profiler. No method that the task's code
 * inlines is listed, since an excluded method is not inlined.
 */
final class CompilerDirectives {
  private static final String[] EXCLUDED_PREFIXES = {
    "io/taskprof/agent/output/",
    "io/taskprof/agent/jfr/",
    "io/taskprof/agent/counters/",
    "io/taskprof/agent/sampling/",
    "io/taskprof/agent/support/ProcReader",
    "io/taskprof/agent/attempt/AttemptAggregator",
    "io/taskprof/agent/CounterCollector",
    "io/taskprof/agent/RecordingSession",
    "io/taskprof/profile/",
    // JFR instruments JDK classes when it starts, and runs these at each change of its settings.
    "jdk/internal/org/objectweb/asm/",
    "jdk/internal/classfile/",
    "jdk/jfr/internal/Metadata",
    "jdk/jfr/internal/SettingsManager",
    "jdk/jfr/internal/Control",
    "jdk/jfr/internal/EventControl",
    "jdk/jfr/internal/settings/"
  };

  private CompilerDirectives() {}

  /**
   * Does nothing on JDK 8, which has no compiler directives, or without tiered compilation.
   *
   * @param tempDirectory the directory for the file from which the JVM reads the directive
   */
  static void excludeProfilerFromC2(
      File tempDirectory, List<String> jvmFlags, @Nullable Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    if (JdkInternals.getJavaVersion() == 8 || jvmFlags.contains("-XX:-TieredCompilation")) {
      return;
    }
    String directive =
        "[{match: [\""
            + String.join("*.*\", \"", EXCLUDED_PREFIXES)
            + "*.*\"], c2: {Exclude: true}}]";
    Path file = PrivateFiles.createTemporaryPath(tempDirectory, ".json");
    try {
      PrivateFiles.append(file, directive.getBytes(StandardCharsets.UTF_8));
      DiagnosticCommands.runCommand("Compiler.directives_add \"" + file + "\"", instrumentation);
    } finally {
      Files.deleteIfExists(file);
    }
  }
}
