package io.taskprof.agent.spi;

import io.taskprof.profile.ClusterManager;
import io.taskprof.profile.PropertyKeys;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Records the resources that an engine requested for this JVM, and the settings behind them. */
public final class ResourceProperties {
  private static final Pattern VERSION = Pattern.compile("\\d{1,4}(\\.\\d{1,4}){1,2}");
  private static final Pattern SETTING_VALUE =
      Pattern.compile("(?i)[-+]?[\\d.]{1,20} ?([bdf]|[kmgtp][bi]?)?|true|false");

  private ResourceProperties() {}

  /** Records only the leading numbers of {@code version}, without a vendor's suffix. */
  public static void recordDeployment(
      AgentContext context, String version, ClusterManager manager) {
    Matcher numbers = VERSION.matcher(version);
    context.setProperty(PropertyKeys.ENGINE_VERSION, numbers.lookingAt() ? numbers.group() : null);
    context.setProperty(PropertyKeys.CLUSTER_MANAGER, manager.key);
  }

  /** Whether {@code value} is a number, a size or a boolean. A job can set any text. */
  public static boolean isScalar(String value) {
    return SETTING_VALUE.matcher(value).matches();
  }

  /** Records {@code value} only if {@link #isScalar}. */
  public static void recordScalarSetting(AgentContext context, String name, String value) {
    if (isScalar(value)) {
      recordSetting(context, name, value);
    }
  }

  /**
   * @param cores a decimal number, or empty if unknown
   * @param memoryMb null if unknown
   */
  public static void recordRequest(AgentContext context, String cores, @Nullable Long memoryMb) {
    context.setProperty(PropertyKeys.RESERVED_CORES, cores);
    context.setProperty(PropertyKeys.RESERVED_MEMORY_MB, Objects.toString(memoryMb, ""));
  }

  /** Records the engine setting {@code name}, unless {@code value} is empty. */
  public static void recordSetting(AgentContext context, String name, Object value) {
    context.setProperty(PropertyKeys.SETTING_PREFIX + name, value.toString());
  }
}
