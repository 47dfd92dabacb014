package io.taskprof.jobs.safety;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.SecureRandom;
import java.security.Security;
import java.text.DateFormatSymbols;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.logging.LogManager;
import javax.management.MBeanServer;
import javax.management.MBeanServerBuilder;
import javax.management.MBeanServerDelegate;

/**
 * Prints what a task can observe of its JVM, as {@code name=value} lines, and exits with status 3.
 * It first waits until each file among its arguments (pairs of path and text) contains its text.
 * Then it sets the properties that the JDK reads lazily, each of which must still take effect.
 */
public final class JdkDefaultsProbe {
  private static final long TIMEOUT_NANOS = 180_000_000_000L;

  private JdkDefaultsProbe() {}

  /** Named by {@code javax.management.builder.initial}. */
  public static final class CustomMBeanServerBuilder extends MBeanServerBuilder {
    @Override
    public MBeanServer newMBeanServer(
        String defaultDomain, MBeanServer outer, MBeanServerDelegate delegate) {
      return super.newMBeanServer("custom", outer, delegate);
    }
  }

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < args.length; i += 2) {
      waitUntilContains(new File(args[i]), args[i + 1]);
    }
    new TreeMap<>(System.getProperties())
        .forEach((name, value) -> print("property " + name, () -> value));
    setProperties();
    printMemoryLimits();
    printLazyDefaults();
    printModuleAccess();
    System.exit(3);
  }

  private static void setProperties() throws IOException {
    try (OutputStream out = new FileOutputStream("security.properties")) {
      out.write("probe.key=custom\n".getBytes(StandardCharsets.UTF_8));
    }
    new File("late-tmp").mkdir();
    System.setProperty("java.util.Arrays.useLegacyMergeSort", "true");
    System.setProperty("jdk.lang.Process.launchMechanism", "invalid");
    System.setProperty("user.timezone", "Asia/Tokyo");
    System.setProperty("user.language.format", "de");
    System.setProperty("user.language.display", "fr");
    System.setProperty("java.locale.providers", "SPI");
    System.setProperty("java.net.preferIPv4Stack", "true");
    System.setProperty("java.security.properties", "security.properties");
    System.setProperty("java.security.egd", "file:/dev/./urandom");
    System.setProperty("java.io.tmpdir", "late-tmp");
    System.setProperty("java.util.logging.manager", Script.CustomLogManager.class.getName());
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "7");
    System.setProperty(
        "javax.management.builder.initial", CustomMBeanServerBuilder.class.getName());
  }

  private static void printMemoryLimits() {
    print("max heap", () -> Runtime.getRuntime().maxMemory());
    print("processors", () -> Runtime.getRuntime().availableProcessors());
    print("max direct buffer", () -> ByteBuffer.allocateDirect(1 << 20).capacity());
  }

  private static void printLazyDefaults() {
    print("sort algorithm", JdkDefaultsProbe::getSortAlgorithm);
    print("process launch", () -> new ProcessBuilder("true").start().waitFor());
    print("time zone", () -> TimeZone.getDefault().getID() + " " + ZoneId.systemDefault());
    print("format locale", () -> Locale.getDefault(Locale.Category.FORMAT).getLanguage());
    print("display locale", () -> Locale.getDefault(Locale.Category.DISPLAY).getLanguage());
    print("locale data", () -> DateFormatSymbols.getInstance(Locale.GERMAN).getShortMonths()[9]);
    print("charset", Charset::defaultCharset);
    print("wildcard address", () -> new InetSocketAddress(0).getAddress().getHostAddress());
    print("IPv6 socket", JdkDefaultsProbe::bindIpv6Loopback);
    print("log manager", () -> LogManager.getLogManager().getClass().getSimpleName());
    print("security property", () -> Security.getProperty("probe.key"));
    print("security providers", () -> Arrays.toString(Security.getProviders()));
    print("secure random", () -> new SecureRandom().getAlgorithm());
    print("common pool", ForkJoinPool::getCommonPoolParallelism);
    print("MBean server", () -> ManagementFactory.getPlatformMBeanServer().getDefaultDomain());
    print("URL handler", JdkDefaultsProbe::installUrlHandler);
    print("java.io temp directory", () -> File.createTempFile("probe", "").getParent());
    print("java.nio temp directory", () -> Files.createTempDirectory("probe").getParent());
    print("thread name", () -> new Thread(() -> {}).getName());
    print("pool thread name", () -> Executors.defaultThreadFactory().newThread(() -> {}).getName());
    print("threads in group", Thread::activeCount);
    print("default handler", Thread::getDefaultUncaughtExceptionHandler);
    print(
        "contention timing",
        ManagementFactory.getThreadMXBean()::isThreadContentionMonitoringEnabled);
    for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
      if (pool.getName().equals("mapped")) {
        print("mapped buffers", pool::getCount);
      }
    }
  }

  private static void printModuleAccess() {
    // JDK 11 would print a warning for each successful call.
    if (!System.getProperty("java.specification.version").equals("11")) {
      print(
          "String.value",
          () -> {
            String.class.getDeclaredField("value").setAccessible(true);
            return "accessible";
          });
    }
    print("open packages", () -> listPackages("isOpen"));
    print("exported packages", () -> listPackages("isExported"));
  }

  /** The JDK's packages for which this method of {@code Module} is true of the class path. */
  private static Set<String> listPackages(String predicate) throws ReflectiveOperationException {
    Class<?> moduleType = Class.forName("java.lang.Module");
    Class<?> layerType = Class.forName("java.lang.ModuleLayer");
    Object classPath = Class.class.getMethod("getModule").invoke(JdkDefaultsProbe.class);
    Object bootLayer = layerType.getMethod("boot").invoke(null);
    Set<String> packages = new TreeSet<>();
    for (Object module : (Set<?>) layerType.getMethod("modules").invoke(bootLayer)) {
      for (Object name : (Set<?>) moduleType.getMethod("getPackages").invoke(module)) {
        if ((Boolean)
            moduleType
                .getMethod(predicate, String.class, moduleType)
                .invoke(module, name, classPath)) {
          packages.add((String) name);
        }
      }
    }
    return packages;
  }

  private static String getSortAlgorithm() {
    String[] caller = new String[1];
    Arrays.sort(
        new String[] {"b", "a"},
        (left, right) -> {
          String frames = Arrays.toString(new Throwable().getStackTrace());
          caller[0] = frames.contains("TimSort") ? "TimSort" : "merge sort";
          return left.compareTo(right);
        });
    return caller[0];
  }

  private static String bindIpv6Loopback() throws IOException {
    try (ServerSocketChannel channel = ServerSocketChannel.open()) {
      channel.bind(new InetSocketAddress(InetAddress.getAllByName("::1")[0], 0));
      return "bound";
    }
  }

  private static String installUrlHandler() throws IOException {
    URLStreamHandler handler =
        new URLStreamHandler() {
          @Override
          protected URLConnection openConnection(URL url) {
            throw new UnsupportedOperationException("the probe opens no connection");
          }

          @Override
          protected int getDefaultPort() {
            return 7;
          }
        };
    URL.setURLStreamHandlerFactory(protocol -> protocol.equals("http") ? handler : null);
    return "port " + URI.create("http://localhost").toURL().getDefaultPort();
  }

  /** Uses java.io alone, which initialises none of the defaults. */
  private static void waitUntilContains(File file, String text)
      throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    while (!file.exists() || !readText(file).contains(text)) {
      if (System.nanoTime() - startNanos > TIMEOUT_NANOS) {
        throw new IllegalStateException("timeout: " + file + " does not contain " + text);
      }
      Script.compute(2);
      Thread.sleep(50);
    }
  }

  private static String readText(File file) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
      byte[] bytes = new byte[(int) in.length()];
      in.readFully(bytes);
      return new String(bytes, StandardCharsets.ISO_8859_1);
    }
  }

  private static void print(String name, Callable<Object> observation) {
    Object value;
    try {
      value = observation.call();
    } catch (Exception | Error e) {
      value = e.getClass().getSimpleName();
    }
    System.out.println(name + "=" + value);
  }
}
