package io.taskprof.hadoop.adapter;

import java.lang.reflect.Field;

/** Reads an engine's private fields by reflection. */
public final class FieldAccess {
  private FieldAccess() {}

  /** Returns the value, possibly null, of the field {@code name} in {@code instance}. */
  public static Object readField(Class<?> declaringClass, String name, Object instance)
      throws ReflectiveOperationException {
    Field field = declaringClass.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(instance);
  }
}
