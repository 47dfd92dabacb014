package io.taskprof.agent.instrument;

import io.taskprof.agent.support.AgentLog;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;

/** Instruments the selected classes when they are loaded. */
abstract class FilteringTransformer implements ClassFileTransformer {
  /**
   * The platform class loader, or on JDK 8 the extension class loader. It loads part of the JDK.
   */
  private final @Nullable ClassLoader platformLoader = findPlatformLoader();

  private final IncludeFilter includeFilter;
  private final ApplicationClassFilter applicationFilter = new ApplicationClassFilter();

  FilteringTransformer(IncludeFilter includeFilter) {
    this.includeFilter = includeFilter;
  }

  /** Returns the instrumented class, or null to leave it unchanged. */
  abstract byte @Nullable [] instrument(byte[] classFile);

  @Override
  @SuppressWarnings("ReferenceEquality") // A loader's equals method may be application code.
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (loader == null || loader == platformLoader || internalName == null) {
      return null;
    }
    try {
      String name = internalName.replace('/', '.');
      boolean isSelected =
          !ApplicationClassFilter.isExcluded(name)
              && (includeFilter.isEmpty()
                  ? applicationFilter.isApplicationClass(name, domain)
                  : includeFilter.mayIncludeClass(name));
      return isSelected ? instrument(classFile) : null;
    } catch (Throwable e) {
      AgentLog.logError("instrumenting " + internalName, e);
      return null;
    }
  }

  private static @Nullable ClassLoader findPlatformLoader() {
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    while (loader != null && loader.getParent() != null) {
      loader = loader.getParent();
    }
    return loader;
  }
}
