package io.taskprof.it.findings;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code io-wait} names the target of a real JVM's wait. FIFOs replace the resolver and the kernel.
 */
class IoWaitIT {
  @TempDir private Path directory;

  @Test
  void namesDnsEntropyAndChildProcess() throws IOException {
    FindingsFixture fixture = FindingsFixture.createEmpty(directory);
    Path hostsFile = directory.resolve("hosts");
    Path entropySource = directory.resolve("random");
    Command.of("mkfifo", hostsFile, entropySource).run().requireSuccess();

    try (Command.Running hostsWriter =
            startScript("while sleep 0.5; do : > \"$0\"; done", hostsFile);
        Command.Running entropyWriter =
            startScript("exec 1<> \"$0\"; while sleep 0.5; do echo; done", entropySource)) {
      FindingsFixture.runConcurrently(
              List.of(
                  createCommandLine(fixture, "dns", "-Djdk.net.hosts.file=" + hostsFile),
                  createCommandLine(
                      fixture, "entropy", "-Djava.security.egd=file:" + entropySource),
                  createCommandLine(fixture, "child")))
          .forEach(Command.Result::requireSuccess);
      assertThat(List.of(hostsWriter, entropyWriter))
          .allMatch(writer -> writer.process().isAlive());
    }

    assertThat(readSummary(fixture, "dns")).contains("DNS lookups", "BlockedCalls.resolveName");
    assertThat(readSummary(fixture, "entropy"))
        .contains("entropy source", "BlockedCalls.generateSeed");
    assertThat(readSummary(fixture, "child")).contains("child process", "BlockedCalls.runCommand");
  }

  private static Command.Running startScript(String script, Path fifo) {
    return Command.of("sh", "-c", script, fifo).start();
  }

  private static List<Object> createCommandLine(
      FindingsFixture fixture, String target, String... flags) {
    List<String> jvmFlags =
        Stream.concat(Stream.of(flags), Stream.of(fixture.getAwaitSamplerFlag(target))).toList();
    return new ExampleJvm(Jdk.current(), fixture.logs, target, "")
        .createCommandLine(jvmFlags, "BlockedCalls", target);
  }

  private static String readSummary(FindingsFixture fixture, String host) throws IOException {
    return fixture.assertFirstFinding("io-wait", host).get("summary").asText();
  }
}
