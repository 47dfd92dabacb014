package io.taskprof.agent.spi;

import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.EngineType;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Records the values of an engine's {@link EngineSetting}s. Thread-safe. */
public final class EngineSettingRecorder {
  /** Replaces a value that is not in the allow list, because a job can set any text. */
  static final String OTHER_VALUE = "[other]";

  /** A number with an optional unit, a boolean, a codec's name, or one of the engine's classes. */
  private static final Pattern ALLOWED_VALUE =
      Pattern.compile(
          "[-+]?[\\d.]{1,20}[a-zA-Z]{0,3}"
              + "|(?i:true|false|none|uncompressed|lz4|lzf|lzo|snappy|zstd|gzip|zlib|bzip2|brotli)"
              + "|org\\.apache\\.[a-z.]{1,60}[A-Z]\\w{1,30}(Codec|Serializer|InputFormat)");

  /** An engine's configuration. */
  public interface Source {
    /** Returns null if {@code key} is not set. */
    @Nullable String getValue(String key);
  }

  private final AgentContext context;
  private final EngineType engine;
  private final Map<EngineSetting, String> lastValues = new EnumMap<>(EngineSetting.class);

  public EngineSettingRecorder(AgentContext context, EngineType engine) {
    this.context = context;
    this.engine = engine;
  }

  /** Records the settings that {@code source} has, and that changed since the previous call. */
  public synchronized void recordFrom(Source source) {
    for (EngineSetting setting : EngineSetting.values()) {
      String value = setting.engine == engine ? source.getValue(setting.key) : null;
      if (value != null && !value.equals(lastValues.put(setting, value))) {
        ResourceProperties.recordSetting(context, setting.key, toAllowedValue(value));
      }
    }
  }

  static String toAllowedValue(String value) {
    return ALLOWED_VALUE.matcher(value.trim()).matches() ? value.trim() : OTHER_VALUE;
  }
}
