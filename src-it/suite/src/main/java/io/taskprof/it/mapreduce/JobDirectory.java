package io.taskprof.it.mapreduce;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A job's working directory, with {@code taskprof.jar}, {@code input} and later {@code output}. */
public record JobDirectory(YarnCluster yarn, Path directory) {
  public static final int WORDS_PER_LINE = 10;

  private static final String JOB_PACKAGE = "io.taskprof.jobs.mapreduce.";
  private static final int DISTINCT_WORD_COUNT = 50_000;

  /** Writes one file of seeded random words for each map. */
  public static JobDirectory create(YarnCluster yarn, String name, int mapCount, int linesPerMap)
      throws IOException {
    return create(yarn, name, mapCount, map -> linesPerMap);
  }

  /** Like the other overload, with {@code lines} mapping each map's index to its line count. */
  public static JobDirectory create(
      YarnCluster yarn, String name, int mapCount, IntUnaryOperator lines) throws IOException {
    Path directory = Files.createDirectory(yarn.getDirectory().resolve(name));
    Files.copy(Project.JAR, directory.resolve("taskprof.jar"));
    Path input = Files.createDirectory(directory.resolve("input"));
    Random random = new Random(1);
    for (int map = 0; map < mapCount; map++) {
      try (BufferedWriter out = Files.newBufferedWriter(input.resolve("part-" + map))) {
        for (int i = 1; i <= lines.applyAsInt(map) * WORDS_PER_LINE; i++) {
          out.write(
              generateWord(random.nextInt(DISTINCT_WORD_COUNT))
                  + (i % WORDS_PER_LINE == 0 ? "\n" : " "));
        }
      }
    }
    return new JobDirectory(yarn, directory);
  }

  /** Returns the option that applies {@code file} in the project's {@code conf} directory. */
  public static List<String> getConfOption(String file) {
    return List.of("-conf", Project.ROOT.resolve("conf").resolve(file).toString());
  }

  /** Returns the options that run the tasks and the application master on {@code jdk}. */
  public static List<String> getJdkOptions(Jdk jdk) {
    return Stream.of("mapreduce.map", "mapreduce.reduce", "yarn.app.mapreduce.am")
        .map(container -> "-D" + container + ".env.JAVA_HOME=" + jdk.home())
        .toList();
  }

  /** Returns the option that selects the example mapper {@code simpleName}. */
  public static String getMapperOption(String simpleName) {
    return "-Dmapreduce.job.map.class=" + JOB_PACKAGE + simpleName;
  }

  /** Writes a dictionary that lacks half the input's words, and returns the mapper's options. */
  public List<String> prepareSpellCheck(int dictionaryWords) throws IOException {
    Path dictionary = directory.resolve("dictionary");
    Files.write(
        dictionary,
        IntStream.range(0, dictionaryWords).mapToObj(i -> generateWord(2 * i)).toList());
    return List.of(
        getMapperOption("SpellCheck"),
        "-Dmapreduce.job.name=spell check",
        "-Dspellcheck.dictionary=" + dictionary);
  }

  /** Returns the {@code hadoop jar} command of the word count on this directory's input. */
  public Command createWordCount(Object... options) {
    return createJob("WordCount", options);
  }

  /**
   * Returns the {@code hadoop jar} command of the job {@code simpleName} on this directory's input.
   */
  public Command createJob(String simpleName, Object... options) {
    return yarn.createHadoopJarCommand(HadoopRelease.PROGRAMS_JAR, JOB_PACKAGE + simpleName)
        .with(options)
        .with("file://" + directory.resolve("input"), "file://" + directory.resolve("output"))
        .in(directory);
  }

  private static String generateWord(int number) {
    return Long.toString((number + 1) * 2_654_435_761L, Character.MAX_RADIX);
  }
}
