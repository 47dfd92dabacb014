package io.taskprof.it.overhead;

import io.taskprof.it.launch.AsyncProfiler;
import io.taskprof.it.launch.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A profiler and its options. */
enum ProfilerConfig {
  NONE,
  FULL,
  COUNTERS,
  /** Like {@link #FULL}, with a {@code delay} that exceeds the JVM's lifetime. */
  DELAYED,
  JFR,
  ASYNC,
  /** With Hadoop's default options. Available only on JDK 8. */
  HPROF;

  List<String> getFlags(Path directory) {
    String agent = "-javaagent:" + Project.JAR + "=file=" + directory.resolve("profile.out");
    return switch (this) {
      case NONE -> List.of();
      case FULL -> List.of(agent);
      case COUNTERS -> List.of(agent + ",level=counters");
      case DELAYED -> List.of(agent + ",delay=3600");
      case JFR ->
          List.of(
              "-XX:StartFlightRecording=settings=profile,filename="
                  + directory.resolve("stock.jfr"));
      case ASYNC ->
          List.of(
              AsyncProfiler.createFlag(
                  "event=cpu,wall=50ms,alloc,lock,jfr,file=" + directory.resolve("async.jfr")));
      case HPROF ->
          List.of(
              "-agentlib:hprof=cpu=samples,heap=sites,force=n,thread=y,verbose=n,file="
                  + directory.resolve("hprof.txt"));
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
