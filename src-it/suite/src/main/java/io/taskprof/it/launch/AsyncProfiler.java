package io.taskprof.it.launch;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads async-profiler, the reference for taskprof's measurements. */
public final class AsyncProfiler {
  /** The version on the class path. The build copies the jars of older ones into its directory. */
  public static final String LATEST = "latest";

  private static final Path BUILD_DIRECTORY = Project.ROOT.resolve("src-it/suite/target");

  private AsyncProfiler() {}

  /** Returns the JVM flag that starts the latest version with {@code options}. */
  public static String createFlag(String options) {
    return createFlag(LATEST, options);
  }

  /**
   * @param version {@link #LATEST}, {@code 2.9} or {@code 3.0}
   */
  public static synchronized String createFlag(String version, String options) {
    Path library = BUILD_DIRECTORY.resolve("libasyncProfiler-" + version + ".so");
    if (!Files.exists(library)) {
      try {
        extractLibrary(version, library);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return "-agentpath:" + library + "=start," + options;
  }

  private static void extractLibrary(String version, Path library) throws IOException {
    String platform = System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64";
    URL[] jar = {BUILD_DIRECTORY.resolve("async-profiler-" + version + ".jar").toUri().toURL()};
    ClassLoader parent = version.equals(LATEST) ? ClassLoader.getSystemClassLoader() : null;
    try (URLClassLoader loader = new URLClassLoader(jar, parent);
        InputStream packaged = loader.getResourceAsStream(platform + "/libasyncProfiler.so")) {
      Files.copy(packaged, library);
    }
  }
}
