package io.taskprof.it.tpch;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;

/** The tasks that the job's {@code TaskLogPlugin} printed on the executor's stdout. */
record TaskLog(List<Task> tasks) {
  record Task(String stageId, String query, long threadId, long startMillis, long endMillis) {}

  static TaskLog read(TpchRun run) throws IOException {
    return new TaskLog(
        Files.readAllLines(run.executorDirectory().resolve("stdout")).stream()
            .filter(line -> line.startsWith("task "))
            .map(line -> line.split(" ", -1))
            .map(fields ->
                new Task(
                    fields[1],
                    fields[2],
                    Long.parseLong(fields[3]),
                    Long.parseLong(fields[4]),
                    Long.parseLong(fields[5])))
            .toList());
  }

  /** Returns the stage of the task that the Java thread ran at {@code epochMillis}, if any. */
  Optional<String> findStageId(long threadId, long epochMillis) {
    return tasks.stream()
        .filter(task -> task.threadId() == threadId)
        .filter(task -> task.startMillis() <= epochMillis && epochMillis < task.endMillis())
        .map(Task::stageId)
        .findFirst();
  }

  String getQuery(String stageId) {
    return tasks.stream()
        .filter(task -> task.stageId().equals(stageId))
        .map(Task::query)
        .findFirst()
        .orElseThrow();
  }
}
