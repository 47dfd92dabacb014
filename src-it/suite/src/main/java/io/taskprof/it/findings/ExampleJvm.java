package io.taskprof.it.findings;

import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import java.nio.file.Path;
import java.util.List;

/**
 * A profiled JVM for an example job that needs no engine. Its profile has the host name {@code
 * host}, and is written to that subdirectory of {@code logs}.
 */
record ExampleJvm(Jdk jdk, Path logs, String host, String agentOptions) {
  /** Returns the command line. {@code jvmFlags} override the default heap size of 64 MB. */
  List<Object> createCommandLine(List<String> jvmFlags, String example, Object argument) {
    return List.of(
        jdk.java(),
        "-XX:+IgnoreUnrecognizedVMOptions",
        "-XX:+UseMembar",
        "-Xmx64m",
        "-XX:+UseSerialGC",
        jvmFlags,
        "-javaagent:%s=file=%s,host=%s,%s"
            .formatted(Project.JAR, logs.resolve(host + "/profile.out"), host, agentOptions),
        "-cp",
        Project.JOBS_JAR,
        "io.taskprof.jobs.sick." + example,
        argument);
  }
}
