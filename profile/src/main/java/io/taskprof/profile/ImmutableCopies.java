package io.taskprof.profile;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Creates unmodifiable copies that keep the iteration order. */
final class ImmutableCopies {
  /** Up to this size, a linear search is fast enough. */
  private static final int MAX_ARRAY_MAP_SIZE = 24;

  private ImmutableCopies() {}

  static <T> List<T> copyList(Collection<T> items) {
    return items.isEmpty()
        ? Collections.emptyList()
        : Collections.unmodifiableList(new ArrayList<>(items));
  }

  static <K, V> Map<K, V> copyMap(Map<K, V> entries) {
    if (entries.isEmpty()) {
      return Collections.emptyMap();
    }
    return entries.size() <= MAX_ARRAY_MAP_SIZE
        ? new ImmutableArrayMap<>(entries)
        : Collections.unmodifiableMap(new LinkedHashMap<>(entries));
  }
}
