package io.taskprof.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class YarnLogsTest extends InputFixture {
  /** As printed by Hadoop's AggregatedLogFormat, LogsCLI, LogToolUtils and NMWebServices. */
  enum Framing {
    AGGREGATED_2_7_AND_2_8(
        "LogType:%1$s\nLog Upload Time:Tue Nov 14\nLogLength:%2$d\nLog Contents:\n%3$sEnd of LogType:%1$s\n\n"),
    RUNNING_2_8(
        "LogType:%1$s\nLog Upload Time:Tue Nov 14\nLog Contents:\n%3$s\nEnd of LogType:%1$s\n"),
    AGGREGATED_FROM_2_9(
        "LogType:%1$s\nLogLastModifiedTime:Tue Nov 14\nLogLength:%2$d\nLogContents:\n%3$s\nEnd of LogType:%1$s\n*****\n\n"),
    RUNNING_FROM_2_9(
        "LogType:%1$s\nLogLastModifiedTime:Tue Nov 14\nLogLength:%2$d\nLogContents:\n%3$sEnd of LogType:%1$s.This log file belongs to a running container (container_1) and so may not be complete.\n*****\n\n\n");

    private final String template;

    Framing(String template) {
      this.template = template;
    }

    String frameLog(String logName, String content) {
      return template.formatted(logName, content.length(), content);
    }

    String frameContainer(String jvmId) {
      return "\n\nContainer: container_%s\n=====\n".formatted(jvmId)
          + frameLog("profile.jfr", "FLR\0\u00ff\n\u0080")
          + frameLog("profile.jsonl", createProfile(jvmId))
          + frameLog("stderr", "")
          + frameLog("stdout", "no final line feed");
    }
  }

  @ParameterizedTest
  @EnumSource
  void readsEachFramingWithLfAndCrlf(Framing framing) throws IOException {
    String logs = framing.frameContainer("a") + framing.frameContainer("b");
    for (String saved : List.of(logs, logs.replace("\n", "\r\n"))) {
      writeFile("saved", saved);
      assertThat(search(directory)).containsExactly("a", "b");
      assertThat(warnings).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void keepsLastRecordThatHasNoLineFeed(Framing framing) throws IOException {
    writeFile(
        "saved", framing.frameLog("p", createProfile("a").strip()) + framing.frameContainer("b"));
    assertThat(search(directory)).containsExactly("a", "b");
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void ignoresFramingThatALogQuotes(Framing framing) throws IOException {
    writeFile(
        "saved",
        framing.frameLog("syslog", framing.frameContainer("quoted")) + framing.frameContainer("a"));
    assertThat(search(directory)).containsExactly("a");
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void reportsTruncationAtARecordBoundary(Framing framing) throws IOException {
    String lastRecord = "{\"type\":\"note\",\"text\":\"lost\"}\n";
    String logs = framing.frameLog("profile.jsonl", createProfile("a") + lastRecord);
    assertThat(search(writeFile("saved", logs.substring(0, logs.indexOf(lastRecord)))))
        .containsExactly("a");
    assertThat(warnings).singleElement().asString().contains("saved is truncated");
  }

  @Test
  void continuesAfterLogsThatHadoop28CouldNotDownload() throws IOException {
    String failure =
        "LogType:%1$s\nLog Upload Time:Tue Nov 14\nLog Contents:\nCan not find the log file:%1$s for the container:container_1 in NodeManager:node:8041\n";
    String logs =
        failure.formatted("syslog")
            + failure.formatted("profile.jsonl")
            + Framing.RUNNING_2_8.frameContainer("a");
    assertThat(search(writeFile("saved", logs))).containsExactly("a");
    assertThat(warnings).singleElement().asString().contains("profile.jsonl in", "is empty");
  }

  @Test
  void readsProfileThatExceedsTheBuffer() throws IOException {
    String padding = "{\"type\":\"padding\",\"text\":\"%s\"}\n".formatted("x".repeat(1 << 20));
    String twoProfiles = createProfile("a") + padding.repeat(33) + createProfile("b");
    Path saved =
        writeFile("saved", createLog("a", "profile.jsonl", twoProfiles) + createContainerLogs("c"));
    assertThat(search(saved)).containsExactly("a", "b", "c");
    assertThat(warnings).isEmpty();
  }

  /** The timeout only detects an endless loop. */
  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void fuzzedInputTakesBoundedMemoryAndYieldsNoMoreThanItsBytes() throws IOException {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (int seed = 0; seed < 10_000; seed++) {
      byte[] input = createFuzzedLogs(seed).getBytes(ISO_8859_1);
      long allocatedBefore = threads.getCurrentThreadAllocatedBytes();
      YarnLogsParser parser =
          new YarnLogsParser(new PeekableInputStream(new ByteArrayInputStream(input)));
      long contentBytes = 0;
      while (parser.nextLog()) {
        if (parser.getLogName().endsWith(".jsonl")) {
          contentBytes += parser.openJsonLines().transferTo(OutputStream.nullOutputStream());
        } else if (parser.hasLength() && parser.startsWith("FLR")) {
          contentBytes += parser.openBytes().transferTo(OutputStream.nullOutputStream());
        }
      }
      assertThat(threads.getCurrentThreadAllocatedBytes() - allocatedBefore)
          .as("allocated bytes, seed %d", seed)
          .isLessThan(4 << 20);
      assertThat(contentBytes).as("seed %d", seed).isLessThanOrEqualTo(input.length);
    }
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void fuzzedInputNeverAffectsPrecedingLogs() throws IOException {
    for (int seed = 0; seed < 500; seed++) {
      Path saved = writeFile("saved", createContainerLogs("intact") + createFuzzedLogs(seed));
      assertThat(search(saved)).as("seed %d", seed).contains("intact");
    }
  }

  private static String createFuzzedLogs(int seed) {
    Random random = new Random(seed);
    List<String> tokens =
        List.of(
            "\n",
            "\r",
            "\0",
            "{",
            "}",
            "9".repeat(15),
            "x".repeat(600),
            "\nContainer: \n",
            "\nLogType:\n",
            "\nLogType:.jsonl\n",
            "\nLogLength:-1\n",
            "\nLogLength:2147483648\n",
            "\nLogLength:999999999999999999\n",
            "\nLogContents:\n",
            "\nLog Contents:\n",
            "End of LogType:",
            "\nCan not find the log file:");
    StringBuilder logs = new StringBuilder();
    for (String jvmId : List.of("a", "b")) {
      logs.append(Framing.values()[random.nextInt(Framing.values().length)].frameContainer(jvmId));
    }
    for (int remaining = random.nextInt(1, 9); remaining > 0 && !logs.isEmpty(); remaining--) {
      int start = random.nextInt(logs.length());
      int end = Math.min(logs.length(), start + random.nextInt(200));
      switch (random.nextInt(8)) {
        case 0 -> logs.setLength(start);
        case 1 -> logs.delete(start, end);
        case 2 -> logs.insert(random.nextInt(logs.length()), logs.substring(start, end));
        case 3 -> logs.setCharAt(start, (char) random.nextInt(256));
        default -> logs.insert(start, tokens.get(random.nextInt(tokens.size())));
      }
    }
    return logs.toString();
  }
}
