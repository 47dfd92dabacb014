package io.taskprof.profile;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThreadNamesTest {
  @ParameterizedTest
  @CsvSource({
    "G1 Conc#12, G1 Conc#",
    "C2 CompilerThread0, C2 CompilerThread#",
    "s3a-transfer-7, s3a-transfer-#",
    "Log4j2-TF-1, Log4j#-TF-#",
    "pool-3-thread-14, pool-#-thread-#",
    "worker1 idle, worker# idle",
    "t1, t#",
    "t12-io, t#-io",
    "session-a1b2c, session-a#b#c"
  })
  void replacesOnlySerialNumbers(String name, String expected) {
    assertThat(ThreadNames.replaceSerialNumbers(name)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "C2 CompilerThre, C2 CompilerThread",
    "VM Periodic Tas, VM Periodic Task Thread",
    "Reference, Reference",
    "importer-thread, importer-thread"
  })
  void restoresOnlyTruncatedNamesOfJvmThreads(String osName, String expected) {
    assertThat(ThreadNames.restoreJvmThreadName(osName)).isEqualTo(expected);
  }
}
