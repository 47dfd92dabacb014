package io.taskprof.it.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.agent.spi.EngineInstrumentation;
import io.taskprof.agent.spi.HelperThreadHook;
import io.taskprof.agent.spi.MethodHook;
import io.taskprof.hadoop.adapter.FieldAccess;
import io.taskprof.hadoop.mapreduce.MapReduceInstrumentation;
import io.taskprof.hadoop.tez.TezInstrumentation;
import io.taskprof.it.launch.Project;
import java.io.IOException;
import java.lang.classfile.ClassModel;
import java.lang.reflect.AccessFlag;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Resolves all that the packaged adapters use of Hadoop and Tez against each release's jars. */
class LinkageIT {
  private static final String OLDER_DIRECTORY =
      "LogDirectories -> LogAggregationFileController.getOlderRemoteAppLogDir";
  private static final String INDEX_WITH_ID =
      "IndexedLogFile -> LogAggregationIndexedFileController.loadIndexedLogsMeta";
  private static final String MEMORY_REQUIRED = "JobProperties -> JobConf.getMemoryRequired";

  @ParameterizedTest
  @EnumSource
  void hadoopReferencesResolveOrHaveFallback(HadoopRelease release) throws IOException {
    try (ClassPathIndex index = new ClassPathIndex(HadoopRelease.readJars(release.module))) {
      assertThat(
              findUnresolvedReferences(
                  index,
                  name ->
                      !name.contains("/tez/")
                          // Hadoop 2.7 has no IFile. AggregatedLogReader catches this class's
                          // linkage errors.
                          && !(release == HadoopRelease.V2_7 && name.endsWith("/IndexedLogFile"))))
          .containsExactlyInAnyOrderElementsOf(getReferencesWithFallback(release));
    }
  }

  /** {@code MapReduceIT} runs each fallback on a cluster of {@code release}. */
  private static List<String> getReferencesWithFallback(HadoopRelease release) {
    return switch (release) {
      case V2_7 ->
          List.of(
              MEMORY_REQUIRED,
              "JobProperties -> UnitsConversionUtil",
              "JobProperties -> UnitsConversionUtil.convert",
              "AggregatedLogLocator -> ApplicationReport.getLogAggregationStatus",
              OLDER_DIRECTORY,
              "LogDirectories -> LogAggregationFileController",
              "LogDirectories -> LogAggregationFileController.getRemoteAppLogDir",
              "LogDirectories -> LogAggregationFileControllerFactory",
              "LogDirectories -> LogAggregationFileControllerFactory.<init>",
              "LogDirectories -> LogAggregationFileControllerFactory"
                  + ".getConfiguredLogAggregationFileControllerList");
      case V2_10 -> List.of(MEMORY_REQUIRED, OLDER_DIRECTORY, INDEX_WITH_ID);
      case V3_0 -> List.of(OLDER_DIRECTORY, INDEX_WITH_ID);
      case V3_4, V3_5 -> List.of();
    };
  }

  @ParameterizedTest
  @EnumSource
  void mapReduceHookTargetsAndPrivateFieldsExist(HadoopRelease release) throws Exception {
    try (ClassPathIndex index = new ClassPathIndex(HadoopRelease.readJars(release.module))) {
      assertHookTargetsExist(index, new MapReduceInstrumentation());
      assertFieldExists(index, "org.apache.hadoop.mapred.Task", "counters", "Counters");
      assertFieldExists(
          index,
          "org.apache.hadoop.mapreduce.v2.app.rm.RMCommunicator",
          "maxContainerCapability",
          "Resource");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tez-0.8", "tez"})
  void tezReferencesHookTargetsAndPrivateFieldsExist(String module) throws Exception {
    try (ClassPathIndex index = new ClassPathIndex(HadoopRelease.readJars(module))) {
      assertThat(findUnresolvedReferences(index, name -> name.contains("/tez/"))).isEmpty();
      assertHookTargetsExist(index, new TezInstrumentation());
      String runner = "org.apache.tez.runtime.task.TaskRunner2Callable";
      assertFieldExists(index, runner, "task", "LogicalIOProcessorRuntimeTask");
      assertFieldExists(index, runner, "stopRequested", "AtomicBoolean");
      assertFieldExists(index, runner + "$TaskRunner2CallableResult", "error", "Throwable");
      assertFieldExists(index, "org.apache.tez.runtime.RuntimeTask", "taskSpec", "TaskSpec");
    }
  }

  /** Returns {@code Caller -> Class.member}, without packages and descriptors. */
  private static List<String> findUnresolvedReferences(
      ClassPathIndex index, Predicate<String> isIncluded) throws IOException {
    try (JarFile jar = new JarFile(Project.JAR.toFile());
        ClassPathIndex packaged = new ClassPathIndex(List.of(Project.JAR))) {
      List<String> callers =
          jar.stream()
              .map(JarEntry::getName)
              .filter(name -> name.startsWith("io/taskprof/hadoop/") && name.endsWith(".class"))
              .map(name -> name.replace(".class", ""))
              .filter(isIncluded)
              .toList();
      assertThat(callers).isNotEmpty();
      return callers.stream()
          .flatMap(caller ->
              index.findUnresolvedReferences(packaged.findClass(caller).orElseThrow()).stream()
                  .map(target -> (caller + " -> " + target).replaceAll("\\(.*|\\w+/", "")))
          .toList();
    }
  }

  /** The helper hooks of one class are alternatives, of which one must have a target. */
  private static void assertHookTargetsExist(ClassPathIndex index, EngineInstrumentation engine)
      throws ReflectiveOperationException {
    Map<String, Boolean> existsByTarget = new TreeMap<>();
    for (MethodHook hook : engine.createHooks(null)) {
      String className = (String) FieldAccess.readField(MethodHook.class, "className", hook);
      String methodName = (String) FieldAccess.readField(MethodHook.class, "methodName", hook);
      boolean exists =
          index.findClass(className).stream()
              .flatMap(model -> model.methods().stream())
              .filter(method -> method.code().isPresent() && !method.flags().has(AccessFlag.BRIDGE))
              .anyMatch(method -> method.methodName().equalsString(methodName));
      String target = hook instanceof HelperThreadHook ? className : className + "." + methodName;
      existsByTarget.merge(target, exists, Boolean::logicalOr);
    }
    assertThat(existsByTarget).isNotEmpty().doesNotContainValue(false);
  }

  private static void assertFieldExists(
      ClassPathIndex index, String className, String fieldName, String simpleTypeName) {
    ClassModel owner = index.findClass(className).orElseThrow();
    assertThat(owner.fields())
        .filteredOn(field -> field.fieldName().equalsString(fieldName))
        .extracting(field -> field.fieldTypeSymbol().displayName())
        .as("type of %s.%s", className, fieldName)
        .containsExactly(simpleTypeName);
  }
}
