package io.taskprof.agent.instrument;

import io.taskprof.profile.FrameOrigin;
import java.io.File;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Distinguishes the application's classes from those of the JDK, the engine and taskprof. */
public final class ApplicationClassFilter {
  /** Timing calls some of these, so instrumenting them would recurse. */
  private static final String[] EXCLUDED_PREFIXES =
      words(
          "java. jdk. sun. com.sun.proxy. io.taskprof.cli. io.taskprof.agent. io.taskprof.profile."
              + " io.taskprof.report. io.taskprof.shaded. io.taskprof.hadoop. io.taskprof.spark.");

  private static final String[] ENGINE_JAR_PREFIXES =
      words("hadoop-common- hadoop-client-api- hadoop-hdfs- hadoop-yarn- spark-core_ tez-api-");

  private final boolean hasEngine =
      ClassLoader.getSystemResource("org/apache/hadoop/conf/Configuration.class") != null;

  private final Map<String, Boolean> hasEngineJarByDirectory = new ConcurrentHashMap<>();

  ApplicationClassFilter() {}

  /** Returns whether {@code className} belongs to the JDK or to taskprof. */
  public static boolean isExcluded(String className) {
    return startsWithAny(className, EXCLUDED_PREFIXES);
  }

  boolean isApplicationClass(String className, @Nullable ProtectionDomain domain) {
    FrameOrigin origin = FrameOrigin.of(className + ".<init>");
    if (origin == FrameOrigin.JDK || !hasEngine) {
      return origin != FrameOrigin.JDK;
    }
    CodeSource source = domain == null ? null : domain.getCodeSource();
    URL location = source == null ? null : source.getLocation();
    String path = location == null ? "" : location.getPath();
    // YARN gives the jar that was submitted one of these names.
    return path.contains("/job.jar")
        || path.endsWith("/__app__.jar")
        || (origin == FrameOrigin.JOB && !isInEngineDirectory(path));
  }

  /**
   * Spark and Tez keep libraries in the directory of their own jars, and Hadoop in its subdirectory
   * {@code lib}.
   */
  private boolean isInEngineDirectory(String jar) {
    File directory = new File(jar).getParentFile();
    if (directory == null || !jar.endsWith(".jar")) {
      return false;
    }
    String parent = directory.getParent();
    return containsEngineJar(directory.getPath())
        || (directory.getName().equals("lib") && parent != null && containsEngineJar(parent));
  }

  private boolean containsEngineJar(String directory) {
    Boolean hasEngineJar = hasEngineJarByDirectory.get(directory);
    if (hasEngineJar == null) {
      hasEngineJar = false;
      String[] names = new File(directory).list();
      for (int i = 0; names != null && i < names.length; i++) {
        hasEngineJar |= startsWithAny(names[i], ENGINE_JAR_PREFIXES);
      }
      hasEngineJarByDirectory.put(directory, hasEngineJar);
    }
    return hasEngineJar;
  }

  /** Not shared with other classes, because a transformer may call it while they are loading. */
  private static boolean startsWithAny(String name, String[] prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  private static String[] words(String text) {
    return text.split(" ", -1);
  }
}
