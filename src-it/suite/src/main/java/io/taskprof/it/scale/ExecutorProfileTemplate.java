package io.taskprof.it.scale;

import io.taskprof.it.launch.Project;
import io.taskprof.it.output.Profiles;
import io.taskprof.it.spark.SparkRelease;
import io.taskprof.it.spark.SparkSubmitCommand;
import io.taskprof.profile.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files of one real Spark executor, and copies of them that simulate other executors. */
final class ExecutorProfileTemplate {
  static final int ATTEMPT_COUNT = 100;

  private final Path jsonl;
  private final String text;
  private final Profile profile;

  private ExecutorProfileTemplate(Path jsonl) throws IOException {
    this.jsonl = jsonl;
    this.text = Files.readString(jsonl);
    this.profile = Profiles.read(jsonl);
  }

  /**
   * Runs the demo's Spark SQL job in {@link #ATTEMPT_COUNT} tasks, unless {@code directory} has its
   * output.
   */
  static ExecutorProfileTemplate getOrCreate(Path directory) throws IOException {
    Path jsonl = directory.resolve("logs/profile.jsonl");
    if (!Files.exists(jsonl)) {
      // The job reads in 10 tasks, then joins, groups and sorts (twice) in one per partition.
      new SparkSubmitCommand(SparkRelease.V3_5, directory)
          .standalone(1, 2)
          .conf("spark.sql.adaptive.enabled=false", "spark.sql.shuffle.partitions=28")
          .conf(
              "spark.executor.extraJavaOptions=-javaagent:"
                  + Project.JAR
                  + "=file="
                  + jsonl.resolveSibling("profile.out"))
          .createJob("Orders", 12_000_000)
          .run()
          .requireSuccess();
    }
    return new ExecutorProfileTemplate(jsonl);
  }

  Profile getProfile() {
    return profile;
  }

  Path getRecording() {
    return jsonl.resolveSibling("profile.jfr");
  }

  /**
   * Copies the files to {@code container}, with {@code number} in the JVM id, host and attempt ids.
   */
  void copyTo(Path container, int number) throws IOException {
    String copy =
        text.replace("\"jvm\":\"", "\"jvm\":\"" + number + "-")
            .replace("\"host\":\"", "\"host\":\"node-" + number % 50 + ".")
            .replace("\"attempt\",\"id\":\"", "\"attempt\",\"id\":\"" + number + "-")
            .replaceAll("\"attempt\":\"(?!\")", "$0" + number + "-");
    Files.writeString(Files.createDirectories(container).resolve("profile.jsonl"), copy);
    Files.createLink(container.resolve("profile.jfr"), getRecording());
    Files.createLink(container.resolve("profile.out"), jsonl.resolveSibling("profile.out"));
  }
}
