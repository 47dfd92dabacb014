package io.taskprof.report.model.fleet;

import io.taskprof.report.format.Phrases;
import io.taskprof.report.format.TerminalText;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The ResourceManager's report on one running NodeManager. */
final class NodeReport {
  final String host;

  // The resources that the node offers to containers.
  final double cores;
  final double memoryMb;

  /** May exceed {@link #cores} if YARN schedules by memory only. */
  final double allocatedCores;

  final double allocatedMb;

  // The usage of all containers as measured by the NodeManager; 0 if it reports none. Its
  // unit of CPU is the vcore: a busy host reports all that it offers, whatever its hardware.
  final double measuredVcores;
  final double measuredMb;

  /**
   * Parses the scalar members of a node's JSON object.
   *
   * @throws IOException if a required member is missing or is not a valid number
   */
  NodeReport(Map<String, String> fields) throws IOException {
    host = fields.getOrDefault("nodeHostName", "");
    allocatedCores = parseNumber(fields, "usedVirtualCores", "");
    allocatedMb = parseNumber(fields, "usedMemoryMB", "");
    cores = allocatedCores + parseNumber(fields, "availableVirtualCores", "");
    memoryMb = allocatedMb + parseNumber(fields, "availMemoryMB", "");
    measuredVcores = parseNumber(fields, "containersCPUUsage", "0");
    measuredMb = parseNumber(fields, "aggregatedContainersPhysicalMemoryMB", "0");
  }

  /** Returns a key that is equal for nodes that offer the same resources. */
  List<Double> getSize() {
    return Arrays.asList(cores, memoryMb);
  }

  /** Returns a key that is equal for a host's short name and its fully qualified name. */
  static String normalizeHostName(String host) {
    boolean isAddress = host.chars().noneMatch(Character::isLetter);
    return (isAddress ? host : host.split("\\.", -1)[0]).toLowerCase(Locale.ROOT);
  }

  private double parseNumber(Map<String, String> fields, String name, String defaultValue)
      throws IOException {
    String text = fields.getOrDefault(name, defaultValue);
    double value = Phrases.parseDouble(text);
    // The available amounts are negative on an overcommitted node.
    if (!Double.isFinite(value) || (value < 0 && name.startsWith("used"))) {
      String found =
          text.isEmpty() ? "no " + name : "'" + TerminalText.truncate(text, 40) + "' as " + name;
      throw new IOException(
          "has "
              + found
              + " of node "
              + host
              + "; expected a number"
              + ClusterNodesSnapshot.DOWNLOAD_HINT);
    }
    return value;
  }
}
