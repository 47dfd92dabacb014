package io.taskprof.profile;

/** The framework that schedules a JVM's task attempts. */
public enum EngineType {
  MAPREDUCE("mapreduce"),
  SPARK("spark"),
  TEZ("tez"),
  /** A JVM that runs outside any supported engine. */
  NONE("");

  /** The value of the property {@link PropertyKeys#ENGINE}. */
  public final String key;

  EngineType(String key) {
    this.key = key;
  }

  /** Returns {@link #NONE} if {@code key} is empty or unknown. */
  public static EngineType fromKey(String key) {
    for (EngineType engine : values()) {
      if (engine.key.equals(key)) {
        return engine;
      }
    }
    return NONE;
  }
}
