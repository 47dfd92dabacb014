package io.taskprof.agent.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

class ShadowStackTest {
  /** HotSpot's {@code FreqInlineSize}, in bytes of bytecode. */
  private static final int MAX_INLINED_BYTES = 325;

  @Test
  void timedPathExceedsInliningLimit() {
    StringWriter listing = new StringWriter();
    PrintWriter out = new PrintWriter(listing);
    String classFile = ShadowStack.class.getResource("ShadowStack.class").toString();
    ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-c", "-p", classFile);

    assertThat(
            listing
                .toString()
                .lines()
                .dropWhile(line -> !line.contains("void beginOrEndTimed("))
                .takeWhile(line -> !line.isEmpty())
                .filter(line -> line.matches(" *\\d+: .*"))
                .map(line -> Integer.parseInt(line.substring(0, line.indexOf(':')).trim())))
        .anyMatch(offset -> offset > MAX_INLINED_BYTES);
  }
}
