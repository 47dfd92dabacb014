package io.taskprof.agent.hprof;

import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.ProfilerThread;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.CountDownLatch;

/**
 * Implements {@code net=}. It uses a separate thread, because DNS look-ups and socket writes can
 * block.
 */
final class SocketReportSender extends ProfilerThread {
  private static final int TIMEOUT_MILLIS = 3_000;

  private final String host;
  private final int port;
  private final byte[] text;
  private final CountDownLatch done = new CountDownLatch(1);

  private SocketReportSender(String host, int port, byte[] text) {
    super("net");
    this.host = host;
    this.port = port;
    this.text = text;
  }

  /** Waits at most {@link #TIMEOUT_MILLIS}, and logs a warning on failure. */
  static void send(String address, byte[] text) {
    int colonIndex = address.lastIndexOf(':');
    String portText = address.substring(colonIndex + 1);
    int port = portText.matches("[0-9]{1,5}") ? Integer.parseInt(portText) : 0;
    if (colonIndex < 1 || port < 1 || port > 65_535) {
      AgentLog.warn("option net expects HOST:PORT; it is ignored");
      return;
    }
    SocketReportSender sender =
        new SocketReportSender(address.substring(0, colonIndex), port, text);
    sender.start();
    if (!ProfilerThread.await(sender.done, TIMEOUT_MILLIS)) {
      warn("no response within " + TIMEOUT_MILLIS + " ms");
    }
  }

  @Override
  protected void runTask() {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(host, port), 2 * TIMEOUT_MILLIS);
      socket.getOutputStream().write(text);
    } catch (IOException e) {
      warn(e.getClass().getSimpleName());
    } finally {
      done.countDown();
    }
  }

  private static void warn(String reason) {
    AgentLog.warn("cannot send the profile to net= (" + reason + "); the local files are complete");
  }
}
