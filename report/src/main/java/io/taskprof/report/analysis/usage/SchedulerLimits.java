package io.taskprof.report.analysis.usage;

import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.format.Phrases;
import java.util.Map;

/** The container sizes that YARN's scheduler grants. An amount is 0 if it is unknown. */
public final class SchedulerLimits {
  /** Earlier versions recorded this in place of {@link PropertyKeys#SCHEDULER_COUNTS_CORES}. */
  private static final String CALCULATOR = "setting.yarn.scheduler.capacity.resource-calculator";

  public final double minimumMb;
  public final double incrementMb;
  public final double maximumMb;
  public final double maximumCores;

  /** Whether the scheduler is known to allocate cores. By default, it allocates only memory. */
  public final boolean countsCores;

  /**
   * @param properties keyed by {@link PropertyKeys}
   */
  public SchedulerLimits(Map<String, String> properties) {
    minimumMb = getAmount(properties, PropertyKeys.SCHEDULER_MINIMUM_MB);
    incrementMb = getAmount(properties, PropertyKeys.SCHEDULER_INCREMENT_MB);
    maximumMb = getAmount(properties, PropertyKeys.SCHEDULER_MAXIMUM_MB);
    maximumCores = getAmount(properties, PropertyKeys.SCHEDULER_MAXIMUM_CORES);
    countsCores =
        "true".equals(properties.get(PropertyKeys.SCHEDULER_COUNTS_CORES))
            || properties.getOrDefault(CALCULATOR, "").endsWith("DominantResourceCalculator");
  }

  public boolean isRoundingKnown() {
    return incrementMb > 0;
  }

  /**
   * Returns the size that is granted for {@code requestMb}, or a lower bound unless {@link
   * #isRoundingKnown}. The result for a request above {@link #maximumMb} is also above it.
   */
  public double computeGrantMb(double requestMb) {
    double mb = Math.max(requestMb, minimumMb);
    double roundedMb = isRoundingKnown() ? incrementMb * Math.ceil(mb / incrementMb) : mb;
    return mb <= maximumMb ? Math.min(roundedMb, maximumMb) : roundedMb;
  }

  private static double getAmount(Map<String, String> properties, String key) {
    double value = Phrases.parseDouble(properties.getOrDefault(key, ""));
    return value > 0 && Double.isFinite(value) ? value : 0;
  }
}
