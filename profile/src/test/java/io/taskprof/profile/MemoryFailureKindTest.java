package io.taskprof.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryFailureKindTest {
  @ParameterizedTest
  @CsvSource({
    "Java heap space: failed reallocation of scalar replaced objects, HEAP",
    "GC overhead limit exceeded, HEAP",
    "Direct buffer memory, DIRECT",
    "Cannot reserve 65536 bytes of direct buffer memory, DIRECT",
    "failed to allocate 16777216 byte(s) of direct memory, DIRECT",
    "Compressed class space, METASPACE",
    "unable to create new native thread, THREADS",
    "Requested array size exceeds VM limit, ARRAY_SIZE",
    "Map failed,",
    ","
  })
  void classifiesWrappedError(String message, MemoryFailureKind expected) {
    assertThat(MemoryFailureKind.fromThrowable(new IOException(new OutOfMemoryError(message))))
        .isEqualTo(expected);
  }

  @Test
  void ignoresMessagesOfOtherExceptions() {
    assertThat(MemoryFailureKind.fromThrowable(new IOException("Java heap space"))).isNull();
  }
}
