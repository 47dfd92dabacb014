package io.taskprof.agent.sampling.attribution;

import io.taskprof.agent.sampling.attribution.PollWindows.Window;
import io.taskprof.profile.CallStack;
import java.util.ArrayList;
import java.util.List;

/**
 * Predicts the fraction of a stack's CPU time that is system time. Native methods spend it in
 * system calls, and any code spends it in page faults. {@link CallSiteRateEstimator} regresses each
 * window's system time on its page fault count, its time at each native call site and its unsampled
 * time.
 */
final class SystemTimeModel {
  private static final long FAULT_KEY = 1;
  private static final long UNSAMPLED_KEY = 2;

  /** The system time fraction of interrupts and signals, in any code. */
  private static final double BASE_FRACTION = 0.002;

  /** The prior means of the regression coefficients. */
  private static final double NANOS_PER_FAULT = 1000;

  private static final double SYSTEM_CALL_FRACTION = 0.7;
  private static final double OTHER_NATIVE_FRACTION = 0.3;

  private final FaultRateEstimator faultRates = new FaultRateEstimator();
  private final CallSiteRateEstimator systemRates = new CallSiteRateEstimator();

  /**
   * Adds the windows of {@code timeline}, after {@link DumpClassifier} has classified its samples.
   */
  void addTimeline(ThreadTimeline timeline) {
    List<StackSample> samples = new ArrayList<>(timeline.samples);
    for (StackSample dump : timeline.windows.dumps) {
      samples.add(dump);
      if (dump.probeCpuNanos > 0) {
        faultRates.addDump(dump);
      }
    }
    samples.sort(StackSample::compareTimes);
    int startIndex = 0;
    for (Window window : timeline.windows.all) {
      // Dumps lie on the boundaries, and count for both windows.
      while (startIndex < samples.size()
          && samples.get(startIndex).timeNanos - window.startNanos < 0) {
        startIndex++;
      }
      int endIndex = startIndex;
      while (endIndex < samples.size() && samples.get(endIndex).timeNanos - window.endNanos <= 0) {
        endIndex++;
      }
      if (window.systemNanos >= 0 && window.cpuNanos > 0 && window.dumpPermitted) {
        addWindow(window, samples.subList(startIndex, endIndex));
      }
    }
  }

  /** Updates the coefficients from the timelines that were added since the last call. */
  void fitRates() {
    systemRates.fitRates();
  }

  /** Returns the page faults per nanosecond of CPU time in {@code stack}. */
  double getFaultRate(CallStack stack) {
    return faultRates.getRate(stack);
  }

  /** Returns the system time fraction of code that has {@code faultRate} and no system calls. */
  double getFaultFraction(double faultRate) {
    return faultRate * NANOS_PER_FAULT * systemRates.getRate(FAULT_KEY, 1).value + BASE_FRACTION;
  }

  double getCallFraction(CallStack stack) {
    return mayCallKernel(stack) ? getCallSiteRate(stack).value : 0;
  }

  /** Splits the window's CPU time equally among {@code samples} and one unsampled part. */
  private void addWindow(Window window, List<StackSample> samples) {
    double partCount = 1;
    for (StackSample sample : samples) {
      partCount += sample.cpuProbability;
    }
    double partNanos = window.cpuNanos / partCount;
    for (StackSample sample : samples) {
      if (sample.cpuProbability > 0 && mayCallKernel(sample.stack)) {
        systemRates.addExposure(getCallSiteRate(sample.stack), partNanos * sample.cpuProbability);
      }
    }
    systemRates.addExposure(systemRates.getRate(UNSAMPLED_KEY, OTHER_NATIVE_FRACTION), partNanos);
    systemRates.addExposure(systemRates.getRate(FAULT_KEY, 1), window.faultCount * NANOS_PER_FAULT);
    systemRates.endWindow((double) window.systemNanos);
  }

  private static boolean mayCallKernel(CallStack stack) {
    return stack.line == CallStack.NATIVE_LINE && !CallSites.isComputeOnly(stack);
  }

  private CallSiteRateEstimator.Rate getCallSiteRate(CallStack stack) {
    return systemRates.getRate(
        CallSites.computeKey(stack),
        CallSites.isSystemCallWrapper(stack) ? SYSTEM_CALL_FRACTION : OTHER_NATIVE_FRACTION);
  }
}
