package io.taskprof.it.confinement;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.channels.FileChannel;
import java.nio.file.Paths;

/**
 * Binds this JVM's servers to loopback, removes the need for Hadoop's native library, and halts the
 * JVM when the process that started the cluster exits.
 */
public final class LoopbackAgent extends Thread {
  private final FileChannel lease;

  private LoopbackAgent(FileChannel lease) {
    super("cluster-lease");
    this.lease = lease;
    setDaemon(true);
  }

  /**
   * Installs the transformers, and starts the thread that polls the lease.
   *
   * @param leaseFile a file that the starting process keeps locked; the OS releases the lock when
   *     that process exits
   */
  public static void premain(String leaseFile, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    LoopbackBindTransformer.install(instrumentation);
    instrumentation.addTransformer(new OwnerCheckTransformer());
    if (System.getProperty("java.specification.version").equals("1.8")) {
      Jdk8HostsFile.install(Paths.get(System.getProperty("jdk.net.hosts.file")));
    }
    new LoopbackAgent(FileChannel.open(Paths.get(leaseFile))).start();
  }

  /** Polls, because a thread blocked in native code would delay every exit by 300 ms. */
  @Override
  public void run() {
    try {
      while (lease.tryLock(0, Long.MAX_VALUE, true) == null) {
        Thread.sleep(500);
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
    Runtime.getRuntime().halt(1);
  }
}
