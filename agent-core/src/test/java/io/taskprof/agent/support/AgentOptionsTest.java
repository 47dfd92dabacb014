package io.taskprof.agent.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentOptionsTest {
  @Test
  void acceptsHadoopDefaultsAndLaterValuesOverride() {
    List<String> errors = new ArrayList<>();
    AgentOptions options =
        AgentOptions.DEFAULTS
            .with("cpu=samples,heap=sites,force=n,thread=y,verbose=n,file=/logs/a=b.out", errors)
            .with(" thread = n ,,include=a.B+c,", errors);
    assertThat(errors).isEmpty();
    assertThat(options.getString(AgentOption.FILE)).isEqualTo("/logs/a=b.out");
    assertThat(options.getString(AgentOption.THREAD)).isEqualTo("n");
    assertThat(options.getList(AgentOption.INCLUDE)).containsExactly("a.B", "c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "Depth=3; did you mean depth?",
        "verbos; did you mean verbose?",
        "hunter2; text without = is ignored",
        "cpu=samples|times; expects samples|times|old|y|n",
        "depth=4.5; expects an integer from 0 to 1024",
        "delay=1d; expects a number from 0 to 10000000",
        "maxsize=NaN; expects a number from 0.1 to 512",
        "file=; expects a value"
      })
  void invalidOptionIsReportedAndIgnored(String text, String expected) {
    List<String> errors = new ArrayList<>();
    assertThat(AgentOptions.DEFAULTS.with(text, errors)).isEqualTo(AgentOptions.DEFAULTS);
    assertThat(errors).singleElement().asString().contains(expected);
  }

  @Property(seed = "3")
  void arbitraryTextYieldsValidValuesAndErrorsOmitTheValue(
      @ForAll AgentOption option, @ForAll String value, @ForAll String noise) {
    List<String> errors = new ArrayList<>();
    AgentOptions options =
        AgentOptions.DEFAULTS.with(option.key + "=" + value + "," + noise + "=c4nary", errors);
    assertThat(!options.has(option) || option.accepts(options.getString(option))).isTrue();
    assertThat(errors).allMatch(line -> line.matches("[ -~]{1,100}") && !line.contains("c4nary"));
  }
}
