package io.taskprof.agent.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.EngineSetting;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EngineSettingRecorderTest {
  @ParameterizedTest
  @ValueSource(strings = {"96m", "TRUE", "zstd", "org.apache.spark.serializer.KryoSerializer"})
  void keepsAllowedValue(String value) {
    assertThat(EngineSettingRecorder.toAllowedValue(" " + value)).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hunter2", "/data/secret", "com.acme.SecretSerializer", "1 password"})
  void replacesFreeText(String value) {
    assertThat(EngineSettingRecorder.toAllowedValue(value))
        .isEqualTo(EngineSettingRecorder.OTHER_VALUE);
  }

  @Test
  void allowsEveryDefault() {
    assertThat(EngineSetting.values())
        .extracting(setting -> setting.getDefaultValue(0))
        .allMatch(value -> value.equals(EngineSettingRecorder.toAllowedValue(value)));
  }
}
