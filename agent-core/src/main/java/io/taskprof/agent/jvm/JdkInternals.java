package io.taskprof.agent.jvm;

import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives reflective access to JDK internals, without illegal-access warnings. */
public final class JdkInternals {
  private JdkInternals() {}

  /** Returns the feature version, such as 8 or 17. */
  public static int getJavaVersion() {
    String version = System.getProperty("java.specification.version", "8");
    return Integer.parseInt(version.substring(version.indexOf('.') + 1));
  }

  /**
   * Whether {@link #makeAccessible} works. A plugin has no instrumentation, but Spark starts its
   * JVMs with java.lang open.
   */
  public static boolean canAccess(@Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    if (instrumentation != null || getJavaVersion() == 8) {
      return true;
    }
    Class<?> moduleType = Class.forName("java.lang.Module");
    return (Boolean)
        moduleType
            .getMethod("isOpen", String.class, moduleType)
            .invoke(getModule(Object.class), "java.lang", getModule(JdkInternals.class));
  }

  /**
   * Calls {@code setAccessible(true)} on a member of a JDK class, without giving the task's code
   * any access. Requires {@link #canAccess}.
   */
  public static <T extends AccessibleObject & Member> T makeAccessible(
      T member, @Nullable Instrumentation instrumentation) throws ReflectiveOperationException {
    if (getJavaVersion() == 8) {
      member.setAccessible(true);
    } else {
      addOpens(member.getDeclaringClass(), instrumentation);
      AccessorClassLoader.setAccessible(member);
    }
    return member;
  }

  /** A method that {@code type} declares, after {@link #makeAccessible}. */
  public static Method getMethod(
      Class<?> type,
      String name,
      @Nullable Instrumentation instrumentation,
      Class<?>... parameterTypes)
      throws ReflectiveOperationException {
    return makeAccessible(type.getDeclaredMethod(name, parameterTypes), instrumentation);
  }

  /**
   * Calls the method {@code name} that the JDK class {@code className} declares with as many
   * parameters as there are {@code arguments}. Requires {@link #canAccess}.
   *
   * @param target null for a static method
   */
  public static Object invokeMethod(
      String className,
      String name,
      @Nullable Instrumentation instrumentation,
      @Nullable Object target,
      Object... arguments)
      throws ReflectiveOperationException {
    for (Method method : Class.forName(className).getDeclaredMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        return makeAccessible(method, instrumentation).invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(className + "." + name);
  }

  /** A lookup with private access to the JDK class {@code type}. Requires JDK 9 or later. */
  public static MethodHandles.Lookup getPrivateLookup(
      Class<?> type, Instrumentation instrumentation) throws ReflectiveOperationException {
    addOpens(type, instrumentation);
    return (MethodHandles.Lookup)
        MethodHandles.class
            .getMethod("privateLookupIn", Class.class, MethodHandles.Lookup.class)
            .invoke(null, type, AccessorClassLoader.getLookup());
  }

  /** Opens the package of {@code jdkClass} to the module of {@link AccessorClassLoader}. */
  private static void addOpens(Class<?> jdkClass, @Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    Class<?> moduleType = Class.forName("java.lang.Module");
    String packageName = jdkClass.getName().substring(0, jdkClass.getName().lastIndexOf('.'));
    if (instrumentation == null) {
      Method addOpens = moduleType.getDeclaredMethod("implAddOpens", String.class, moduleType);
      addOpens.setAccessible(true);
      addOpens.invoke(
          getModule(jdkClass), packageName, getModule(AccessorClassLoader.ACCESSOR_CLASS));
      return;
    }
    Instrumentation.class
        .getMethod(
            "redefineModule", moduleType, Set.class, Map.class, Map.class, Set.class, Map.class)
        .invoke(
            instrumentation,
            getModule(jdkClass),
            Collections.emptySet(),
            Collections.emptyMap(),
            Collections.singletonMap(
                packageName, Collections.singleton(getModule(AccessorClassLoader.ACCESSOR_CLASS))),
            Collections.emptySet(),
            Collections.emptyMap());
  }

  private static Object getModule(Class<?> type) throws ReflectiveOperationException {
    return Class.class.getMethod("getModule").invoke(type);
  }

  /** Whether the JDK has this class: a trimmed runtime may lack whole modules. */
  public static boolean hasClass(String className) {
    try {
      Class.forName(className, false, ClassLoader.getSystemClassLoader());
      return true;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }
}
