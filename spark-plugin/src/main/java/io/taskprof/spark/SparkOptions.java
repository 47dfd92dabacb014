package io.taskprof.spark;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.AgentOptions;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import scala.Tuple2;

/** Converts the settings {@code spark.taskprof.NAME} to agent options. */
final class SparkOptions {
  private static final String PREFIX = "spark.taskprof.";
  private static final String FROM_ENVIRONMENT = "env:";
  private static final String COUNTERS_ONLY = "level=counters";
  private static final List<String> LIST_OPTIONS =
      Arrays.asList(AgentOption.STAGES.key, AgentOption.HOSTS.key, AgentOption.INCLUDE.key);

  private SparkOptions() {}

  /** Returns the settings in {@code conf} as options that override {@code baseOptions}. */
  static String toOptionText(SparkConf conf, AgentOptions baseOptions) {
    StringJoiner optionText = new StringJoiner(",");
    for (Tuple2<String, String> setting : conf.getAllWithPrefix(PREFIX)) {
      optionText.add(formatOption(setting._1(), setting._2(), System.getenv(), AgentLog::warn));
    }
    if (isExcludedByFraction(baseOptions.with(optionText.toString()))) {
      optionText.add(COUNTERS_ONLY);
    }
    return optionText.toString();
  }

  static void applyFraction(AgentContext context) {
    if (isExcludedByFraction(context.getOptions())) {
      context.addOptions(COUNTERS_ONLY);
    }
  }

  /** Returns one setting as {@code name=value}, or the empty string if it is to be ignored. */
  static String formatOption(
      String name, String value, Map<String, String> environment, Consumer<String> warnings) {
    if (name.equals(AgentOption.HOST.key) && value.startsWith(FROM_ENVIRONMENT)) {
      // A client-mode driver runs outside the pods that have the variable.
      String host = environment.get(value.substring(FROM_ENVIRONMENT.length()));
      return host == null ? "" : formatOption(name, host, Collections.emptyMap(), warnings);
    }
    if (value.contains(",") && !LIST_OPTIONS.contains(name)) {
      warnings.accept("a value of " + PREFIX + "* cannot hold a comma; that setting is ignored");
      return "";
    }
    return name + "=" + value.replace(',', '+');
  }

  /** Selects executors at even intervals of their ids, which start at 0 or 1. */
  static boolean isSelected(long executorId, double fraction) {
    return fraction > 0
        && Math.floor((executorId - 1) * fraction) != Math.floor((executorId - 2) * fraction);
  }

  private static boolean isExcludedByFraction(AgentOptions options) {
    if (!options.has(AgentOption.FRACTION)) {
      return false;
    }
    String id = getExecutorArgument("--executor-id");
    return id.matches("\\d{1,18}")
        && !isSelected(Long.parseLong(id), options.getNumber(AgentOption.FRACTION));
  }

  /** Returns the argument after {@code flag} on an executor's command line, or the empty string. */
  static String getExecutorArgument(String flag) {
    List<String> arguments =
        Arrays.asList(System.getProperty("sun.java.command", "").split(" ", -1));
    int index = arguments.get(0).endsWith("ExecutorBackend") ? arguments.indexOf(flag) : -1;
    return index < 0 || index + 1 == arguments.size() ? "" : arguments.get(index + 1);
  }
}
