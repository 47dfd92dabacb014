package io.taskprof.it.findings;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.TestAssumptions;
import io.taskprof.profile.PropertyKeys;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Findings about the JVM's collector and compiler. Each example also runs with its remedy. */
class JvmFindingsIT {
  @TempDir private Path logs;

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "Job21ExplicitGc, explicit-gc, 17, Job21ExplicitGc.finishBatch, '', ''",
    "Job22HugeMethod, interpreted-hot-method, 8, Job22HugeMethod.transform, '', ''",
    "Job23SmallCodeCache, code-cache-full, 11, Example.compute, -XX:CompileThresholdScaling=0.05 -XX:-UseCodeCacheFlushing -XX:+SegmentedCodeCache -XX:NonNMethodCodeHeapSize=8m -XX:ReservedCodeCacheSize=10m, -XX:CompileThresholdScaling=0.05 -XX:-UseCodeCacheFlushing -XX:+SegmentedCodeCache -XX:NonNMethodCodeHeapSize=8m -XX:ReservedCodeCacheSize=240m",
    "Job24ChangingRecords, deoptimization-storm, 14, Job24ChangingRecords.decode, -Xbatch -XX:PerMethodRecompilationCutoff=4, -Xbatch -XX:PerMethodRecompilationCutoff=10000 -XX:PerBytecodeRecompilationCutoff=10000"
  })
  void reportsExpectedFindingFirstWithItsMethod(
      String example, String id, int minJdk, String method, String sickFlags, String healthyFlags)
      throws IOException {
    TestAssumptions.require(
        FindingsFixture.JDK >= minJdk, "sick.jdk of at least " + minJdk + ", for " + id);
    FindingsFixture fixture = FindingsFixture.of(logs);
    FindingsFixture.runInPairs(
        List.of(
            createCommandLine(fixture, example, "sick", sickFlags),
            createCommandLine(fixture, example, "healthy", healthyFlags)));

    JsonNode finding = fixture.assertFirstFinding(id, "sick");
    assertThat(finding.get("summary").asText()).contains(method);
    assertThat(finding.get("stacks").toString()).contains(method);
    assertThat(fixture.readRelevantFindings("sick"))
        .map(FindingsFixture::getId)
        .doesNotContain("gc-pressure");
    assertThat(fixture.readProfileOut("sick")).contains(id);
    assertThat(fixture.readFindings("healthy")).map(FindingsFixture::getId).doesNotContain(id);
    fixture.assertNoWarnings("healthy");
  }

  private List<Object> createCommandLine(
      FindingsFixture fixture, String example, String variant, String flags) {
    String allFlags =
        fixture.getAwaitSamplerFlag(variant)
            + " -DawaitProperty="
            + PropertyKeys.JVM_EVENTS
            + " "
            + flags;
    return new ExampleJvm(TestAssumptions.requireJdk(FindingsFixture.JDK), logs, variant, "")
        .createCommandLine(List.of(allFlags.trim().split(" ")), example, variant);
  }
}
