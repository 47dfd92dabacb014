package io.taskprof.report.rules.task;

import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.RuleMatches;
import io.taskprof.report.rules.SettingAdvice;

/** Detects tasks that spend at least 25% of their CPU time in general-purpose serializers. */
public final class SerializationRule extends CpuCategoryRule {
  private static final String SPARK_PACKAGE = "org.apache.spark.serializer.";

  public SerializationRule() {
    super("serialization-heavy", StackCategory.SERIALIZATION, 1);
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    FindingStacks stacks = matches.selectStacks(StackMetric.USER, StackCategory.SERIALIZATION);
    String topStack = stacks.getTopStack().toString();
    boolean isJavaSerialization = topStack.contains("java.io.Object");
    addSummary(
            matches,
            finding,
            isJavaSerialization ? "Java serialization" : "serialization",
            stacks.findTopMethod())
        .explanation(
            "A general-purpose serializer traverses each object by reflection, and writes class"
                + " metadata with the data.")
        .remedy(describeRemedy(topStack, isJavaSerialization).select(matches.context))
        .stacks(stacks);
  }

  /** If Spark calls the serializer, the job can change only what it passes, and the settings. */
  private static EngineText describeRemedy(String topStack, boolean isJavaSerialization) {
    if (topStack.contains("net.razorvine.pickle.")) {
      return EngineText.withDefault(
          "Replace the Python function with built-in SQL functions or a pandas UDF.");
    } else if (topStack.contains(SPARK_PACKAGE + "JavaSerializerInstance.deserialize")) {
      // Spark uses Java serialization for a task's closure whatever spark.serializer is.
      return EngineText.withDefault(
          "Broadcast large objects instead of capturing them in a task's closure.");
    } else if (!topStack.contains(SPARK_PACKAGE)) {
      return EngineText.withDefault(
          "Write the fields directly (a Writable, Avro or Protobuf), and reuse the stream.");
    }
    EngineText text =
        EngineText.withDefault(
            "Use DataFrames instead of RDDs of objects: their rows need no serializer.");
    return isJavaSerialization
        ? text.withSettings(
            "Set %s.",
            SettingAdvice.setTo(EngineSetting.SPARK_SERIALIZER, SPARK_PACKAGE + "KryoSerializer"))
        : text;
  }
}
