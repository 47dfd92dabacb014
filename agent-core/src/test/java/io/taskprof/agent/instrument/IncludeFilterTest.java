package io.taskprof.agent.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IncludeFilterTest {
  @ParameterizedTest
  @CsvSource({
    "a.b, a.b.c.D.run, true",
    "a.b, a.bc.D.run, false",
    "a.b.*, a.b.D.run, true",
    "a.b.Wo*, a.b.Words.run, true",
    "a.B, a.B$Inner.run, true",
    "a.B.run, a.B.run, true",
    "a.B.run, a.B.runFast, false",
    "a.B.Inner.run, a.B$Inner.run, true",
    "a.B$Inner, a.B$Inner.run, true",
    "a.B.run, a.B$.run, true",
    "a.B.new, a.B.<init>, true",
    "x.Y+a.B, a.B.run, true",
    "x.Y+, a.B.run, false",
  })
  void matchesCompleteNameSegments(String include, String method, boolean selected) {
    IncludeFilter filter = new IncludeFilter(List.of(include.split("\\+", -1)));
    assertThat(filter.includesMethod(method)).isEqualTo(selected);
    if (selected) {
      assertThat(filter.mayIncludeClass(method.substring(0, method.lastIndexOf('.')))).isTrue();
    }
  }
}
