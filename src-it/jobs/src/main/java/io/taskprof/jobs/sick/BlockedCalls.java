package io.taskprof.jobs.sick;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.security.SecureRandom;

/**
 * Blocks on the target that its argument names: {@code dns}, {@code entropy} or {@code child}. For
 * the first two, the caller must substitute a slow FIFO for the hosts file or the entropy source.
 */
public final class BlockedCalls {
  private static int lookupCount;

  private BlockedCalls() {}

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "dns":
        if (System.getProperty("jdk.net.hosts.file") == null
            || System.getProperty("java.version").startsWith("1.")) {
          throw new IllegalStateException(
              "dns requires JDK 9 and jdk.net.hosts.file, so that no name server is queried");
        }
        Example.repeat(0, BlockedCalls::resolveName);
        break;
      case "entropy":
        Example.repeat(0, BlockedCalls::generateSeed);
        break;
      case "child":
        Example.repeat(0, BlockedCalls::runCommand);
        break;
      default:
        throw new IllegalArgumentException("expected dns, entropy or child, got " + arguments[0]);
    }
  }

  private static void resolveName() {
    try {
      Example.sink = InetAddress.getByName("worker-" + lookupCount++ + ".invalid").hashCode();
    } catch (IOException e) {
      Example.sink = 0;
    }
  }

  private static void generateSeed() {
    Example.sink = new SecureRandom().generateSeed(1)[0];
  }

  private static void runCommand() throws IOException {
    try (InputStream output = new ProcessBuilder("sleep", "2").start().getInputStream()) {
      Example.sink = output.read();
    }
  }
}
