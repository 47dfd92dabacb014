package io.taskprof.agent.sampling.attribution;

/** The number of samples that each sampler produced in a batch, relative to its CPU time. */
public final class SampleYield {
  /** JFR's samples per sampling period of CPU time; 0 in code that JFR cannot observe. */
  public final double jfrSamplesPerPeriod;

  public final double dumpsPerCpuSecond;

  public SampleYield(double jfrSamplesPerPeriod, double dumpsPerCpuSecond) {
    this.jfrSamplesPerPeriod = jfrSamplesPerPeriod;
    this.dumpsPerCpuSecond = dumpsPerCpuSecond;
  }
}
