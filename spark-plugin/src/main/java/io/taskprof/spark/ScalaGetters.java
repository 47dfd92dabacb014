package io.taskprof.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Calls getters whose return type differs between versions of Scala or Spark. */
final class ScalaGetters {
  private ScalaGetters() {}

  /** Calls a getter that returns an array or a Scala collection. */
  static List<Object> invokeForList(Object target, String getterName)
      throws ReflectiveOperationException {
    Object result = target.getClass().getMethod(getterName).invoke(target);
    if (result instanceof Object[]) {
      return Arrays.asList((Object[]) result);
    }
    List<Object> items = new ArrayList<>();
    scala.collection.Iterator<?> iterator = ((scala.collection.Iterable<?>) result).iterator();
    while (iterator.hasNext()) {
      items.add(iterator.next());
    }
    return items;
  }
}
