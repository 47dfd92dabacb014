package io.taskprof.profile;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A small unmodifiable map in one array. A large job has one for each attempt and two for each
 * snapshot; as hash maps, they would be most of what the garbage collector copies.
 */
@SuppressWarnings("unchecked")
final class ImmutableArrayMap<K, V> extends AbstractMap<K, V> {
  /** Each key, followed by its value. */
  private final Object[] keysAndValues;

  ImmutableArrayMap(Map<K, V> entries) {
    keysAndValues = new Object[2 * entries.size()];
    int index = 0;
    for (Entry<K, V> entry : entries.entrySet()) {
      keysAndValues[index++] = entry.getKey();
      keysAndValues[index++] = entry.getValue();
    }
  }

  @Override
  public int size() {
    return keysAndValues.length / 2;
  }

  @Override
  public @Nullable V get(Object key) {
    for (int index = 0; index < keysAndValues.length; index += 2) {
      if (keysAndValues[index].equals(key)) {
        return (V) keysAndValues[index + 1];
      }
    }
    return null;
  }

  @Override
  public boolean containsKey(Object key) {
    return get(key) != null;
  }

  @Override
  public Set<Entry<K, V>> entrySet() {
    Set<Entry<K, V>> entries = new LinkedHashSet<>();
    for (int index = 0; index < keysAndValues.length; index += 2) {
      entries.add(
          new SimpleImmutableEntry<>((K) keysAndValues[index], (V) keysAndValues[index + 1]));
    }
    return Collections.unmodifiableSet(entries);
  }
}
