package io.taskprof.agent.jvm;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** The values in force of HotSpot's {@code -XX} options. */
public final class VmOptions {
  private static final @Nullable HotSpotDiagnosticMXBean BEAN =
      JdkInternals.hasClass("com.sun.management.HotSpotDiagnosticMXBean")
          ? ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          : null;

  private VmOptions() {}

  /** Returns null if this JVM has no option {@code name}. */
  public static @Nullable String getValue(String name) {
    VMOption option = findOption(name);
    return option == null ? null : option.getValue();
  }

  /** Returns null unless the JVM's arguments or environment set the option {@code name}. */
  public static @Nullable String getExplicitValue(String name) {
    VMOption option = findOption(name);
    return option == null
            || option.getOrigin() == VMOption.Origin.DEFAULT
            || option.getOrigin() == VMOption.Origin.ERGONOMIC
        ? null
        : option.getValue();
  }

  private static @Nullable VMOption findOption(String name) {
    try {
      return BEAN == null ? null : BEAN.getVMOption(name);
    } catch (IllegalArgumentException | SecurityException unavailable) {
      return null;
    }
  }

  /** Returns -1 if this JVM has no numeric option {@code name}, or its value is unlimited. */
  public static long getLong(String name) {
    String value = getValue(name);
    return value == null || value.length() > 18 ? -1 : Long.parseLong(value);
  }
}
