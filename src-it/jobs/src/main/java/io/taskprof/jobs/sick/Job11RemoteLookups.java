package io.taskprof.jobs.sick;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicLong;

/** {@code io-wait}: sends a slow service one request per record instead of one per batch. */
public final class Job11RemoteLookups {
  private Job11RemoteLookups() {}

  public static void main(String[] arguments) throws Exception {
    boolean sick = Example.isSick(arguments);
    try (ServerSocket service = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(service.getInetAddress(), service.getLocalPort());
        Socket server = service.accept()) {
      Thread serverThread = new Thread(() -> serveRequests(server), "service");
      serverThread.start();
      int recordsPerRequest = sick ? 1 : 2_000;
      AtomicLong recordCount = new AtomicLong();
      Example.repeat(
          0,
          () -> {
            boolean needsRequest = recordCount.getAndIncrement() % recordsPerRequest == 0;
            Example.sink = Example.compute(needsRequest ? lookUp(client) : 1, 200_000);
          });
      client.shutdownOutput();
      serverThread.join();
    }
  }

  private static int lookUp(Socket client) throws IOException {
    client.getOutputStream().write(1);
    return client.getInputStream().read();
  }

  private static void serveRequests(Socket server) {
    try {
      while (server.getInputStream().read() >= 0) {
        Thread.sleep(25);
        server.getOutputStream().write(1);
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
