package io.taskprof.agent;

import io.taskprof.profile.StageInfo;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** Holds properties and stages from any thread until the recorder thread drains them. */
final class MetadataQueue {
  private final Map<String, String> latestValues = new HashMap<>();
  private Map<String, String> properties = new TreeMap<>();
  private Map<String, StageInfo> stages = new LinkedHashMap<>();

  synchronized void put(String key, String value) {
    if (!value.equals(latestValues.put(key, value))) {
      properties.put(key, value);
    }
  }

  synchronized void put(StageInfo stage) {
    stages.put(stage.id, stage);
  }

  synchronized Map<String, String> drainProperties() {
    Map<String, String> drained = properties;
    properties = new TreeMap<>();
    return drained;
  }

  synchronized Collection<StageInfo> drainStages() {
    Collection<StageInfo> drained = stages.values();
    stages = new LinkedHashMap<>();
    return drained;
  }
}
