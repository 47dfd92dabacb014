package io.taskprof.it.confinement;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** Implements {@code jdk.net.hosts.file}, which JDK 9 added. Each name resolves to loopback. */
final class Jdk8HostsFile implements InvocationHandler {
  private static final String LINE_PREFIX = "127.0.0.1 ";

  private final Path hosts;

  private Jdk8HostsFile(Path hosts) {
    this.hosts = hosts;
  }

  static void install(Path hosts) throws ReflectiveOperationException {
    Class<?>[] service = {Class.forName("sun.net.spi.nameservice.NameService")};
    InvocationHandler handler = new Jdk8HostsFile(hosts);
    Field services = InetAddress.class.getDeclaredField("nameServices");
    services.setAccessible(true);
    services.set(null, Collections.singletonList(Proxy.newProxyInstance(null, service, handler)));
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws IOException {
    // Like JDK 9, read the file for each lookup, and answer a reverse lookup with its first line.
    List<String> lines = Files.readAllLines(hosts);
    if (method.getName().equals("getHostByAddr")) {
      return lines.get(0).substring(LINE_PREFIX.length());
    }
    String name = (String) arguments[0];
    if (!lines.contains(LINE_PREFIX + name)) {
      throw new UnknownHostException(name);
    }
    return new InetAddress[] {InetAddress.getByAddress(name, new byte[] {127, 0, 0, 1})};
  }
}
