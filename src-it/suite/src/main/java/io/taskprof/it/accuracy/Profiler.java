package io.taskprof.it.accuracy;

import io.taskprof.it.launch.AsyncProfiler;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** A profiler under test: its JVM flags, and the conversion of its output to collapsed stacks. */
public enum Profiler {
  /** With default options and no JVM flags. */
  TASKPROF {
    @Override
    public List<String> getFlags(Jdk jdk, Path directory) {
      return List.of("-javaagent:" + Project.JAR + "=file=" + directory.resolve("profile.out"));
    }
  },
  /** taskprof in a JVM without JFR. */
  DUMPS {
    @Override
    public List<String> getFlags(Jdk jdk, Path directory) {
      String withoutJfr =
          jdk.version() == 8
              ? "-XX:-FlightRecorder"
              : "--limit-modules=java.instrument,jdk.management,jdk.unsupported";
      return List.of(TASKPROF.getFlags(jdk, directory).get(0), withoutJfr);
    }
  },
  JFR {
    @Override
    public List<String> getFlags(Jdk jdk, Path directory) {
      return List.of(
          "-XX:StartFlightRecording=settings=profile,filename=" + directory.resolve("stock.jfr"));
    }

    @Override
    public String readStacks(Path directory, String kind) throws IOException {
      StringBuilder stacks = new StringBuilder();
      for (RecordedEvent event : RecordingFile.readAllEvents(directory.resolve("stock.jfr"))) {
        if (event.getEventType().getName().equals("jdk.ExecutionSample")) {
          event
              .getStackTrace()
              .getFrames()
              .forEach(frame ->
                  stacks
                      .append(frame.getMethod().getType().getName())
                      .append('.')
                      .append(frame.getMethod().getName())
                      .append(';'));
          stacks.append(" 1\n");
        }
      }
      return stacks.toString();
    }
  },
  ASYNC {
    @Override
    public List<String> getFlags(Jdk jdk, Path directory) {
      return List.of(
          AsyncProfiler.createFlag("event=cpu,collapsed,file=" + directory.resolve("async.txt")));
    }

    @Override
    public String readStacks(Path directory, String kind) throws IOException {
      return Files.readString(directory.resolve("async.txt"));
    }
  },
  /** Available only on JDK 8. */
  HPROF {
    @Override
    public List<String> getFlags(Jdk jdk, Path directory) {
      return List.of(
          "-agentlib:hprof=cpu=samples,depth=32,verbose=n,file=" + directory.resolve("hprof.txt"));
    }

    @Override
    public String readStacks(Path directory, String kind) throws IOException {
      String text = Files.readString(directory.resolve("hprof.txt"));
      Map<String, String> traces = new HashMap<>();
      Pattern.compile("TRACE (\\d+):\n((?:\t.*\n)++)")
          .matcher(text)
          .results()
          .forEach(trace -> traces.put(trace.group(1), trace.group(2).replace('\n', ';')));
      return Pattern.compile("% +(\\d+) (\\d+) ")
          .matcher(text)
          .results()
          .map(row -> traces.get(row.group(2)) + " " + row.group(1) + "\n")
          .collect(Collectors.joining());
    }
  };

  public abstract List<String> getFlags(Jdk jdk, Path directory);

  /**
   * Returns collapsed stacks.
   *
   * @param kind as for {@code taskprof stacks}; the other profilers support only {@code cpu}
   */
  public String readStacks(Path directory, String kind) throws IOException {
    return Command.taskprof("stacks", directory, "--kind", kind).readStdout();
  }

  boolean isTaskprof() {
    return this == TASKPROF || this == DUMPS;
  }
}
