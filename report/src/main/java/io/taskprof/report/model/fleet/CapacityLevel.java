package io.taskprof.report.model.fleet;

/** An amount of cores and memory in the cluster, such as the offered or the stranded capacity. */
public final class CapacityLevel {
  /** The member name in JSON. */
  public final String key;

  public final String label;
  public final double cores;
  public final double memoryMb;

  CapacityLevel(String key, String label, double cores, double memoryMb) {
    this.key = key;
    this.label = label;
    this.cores = cores;
    this.memoryMb = memoryMb;
  }
}
