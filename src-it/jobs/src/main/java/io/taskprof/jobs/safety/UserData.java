package io.taskprof.jobs.safety;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Event;
import jdk.jfr.Name;

/**
 * Puts its first argument into each string that a JVM exposes to a profiler, while {@link Script}
 * runs the steps in its other arguments.
 */
public final class UserData {
  public static final String EVENT_NAME = "shop.Payment";
  public static final long CARD_NUMBER = 4111_1111_1111_1111L;

  private static final Object LOCK = new Object();

  @Name(EVENT_NAME)
  static final class PaymentEvent extends Event {
    String password = "";
    String longText = "";
    long cardNumber;
  }

  private UserData() {}

  public static void main(String[] args) throws Exception {
    String secret = args[0];
    ThreadGroup group = new ThreadGroup("group for " + secret);
    String[] names = {
      "pool-1 jdbc:mysql://db/sales?password=" + secret,
      "query SELECT " + secret + " FROM cards",
      "stdin writer for env " + secret,
      secret + "=1",
      "größe /" + secret,
    };
    for (String name : names) {
      Thread thread = new Thread(group, UserData::contendForLock, name);
      thread.setDaemon(true);
      thread.start();
    }
    Thread.currentThread().setName("main --password " + secret);
    FutureTask<Boolean> script =
        new FutureTask<>(() -> {
          Script.main(Arrays.copyOfRange(args, 1, args.length));
          return true;
        });
    new Thread(script).start();
    InetAddress host = InetAddress.getByAddress(secret, new byte[] {127, 0, 0, 1});
    try (ServerSocket server = new ServerSocket(0, 1, host);
        Socket client = new Socket(host, server.getLocalPort());
        Socket peer = server.accept()) {
      while (!script.isDone()) {
        new Thread(() -> sendAfterDelay(peer), "sender to " + secret).start();
        Script.sink = client.getInputStream().read();
        PaymentEvent event = new PaymentEvent();
        event.password = secret;
        event.longText = secret + " in a string that is long enough for the pool";
        event.cardNumber = CARD_NUMBER;
        event.commit();
      }
    }
    script.get();
  }

  private static void contendForLock() {
    while (true) {
      synchronized (LOCK) {
        compute(20);
      }
      LockSupport.parkNanos(50_000_000);
    }
  }

  private static void sendAfterDelay(Socket peer) {
    compute(30);
    try {
      peer.getOutputStream().write(1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void compute(long millis) {
    long endNanos = System.nanoTime() + millis * 1_000_000;
    while (System.nanoTime() < endNanos) {
      Script.sink = Math.sqrt((double) endNanos);
    }
  }
}
