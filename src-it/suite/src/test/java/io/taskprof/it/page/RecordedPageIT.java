package io.taskprof.it.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Polling;
import io.taskprof.it.launch.Project;
import io.taskprof.it.output.Profiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** The pages of profiles that the agent recorded. */
class RecordedPageIT {
  private static final String TINY_READS = "io.taskprof.jobs.sick.Job01TinyReads";

  /** Matches once a complete record of CPU weights follows the job's own frame. */
  private static final String SAMPLED = "(?s).*LongRunningJob\\.main.*\"metric\":\"user\".*\n.*";

  @TempDir Path directory;
  @AutoClose private static Browser browser;

  @BeforeAll
  static void start() {
    browser = Browser.start();
  }

  @Test
  void showsEnginelessJvmAndDiffWithCountersOnlyRun() throws IOException {
    createProfiledCommand("sick", "", TINY_READS, "sick").run().requireSuccess();
    Map<String, String> views = visitAllViews("sick");
    assertThat(views.get("overview")).contains("tiny-io", "all succeeded");
    assertThat(views.get("utilisation")).contains("Job01TinyReads");
    assertThat(views.get("threads")).contains("main");
    assertThat(views.get("methods"))
        .containsSubsequence("In attempts", "FileInputStream", "Outside attempts", "[jit]");

    createProfiledCommand("fixed", ",level=counters", TINY_READS, "healthy").run().requireSuccess();
    views = visitAllViews("fixed");
    assertThat(views.get("overview"))
        .contains("counters only")
        .doesNotContain("Top methods", "Call tree");
    assertThat(views.get("stacks")).contains("No stacks were sampled", "[unsampled]");

    Path diff =
        PageSmokeCheck.render(
            directory.resolve("diff.html"),
            "diff",
            directory.resolve("sick"),
            directory.resolve("fixed"));
    assertThat(PageSmokeCheck.visitAllViews(browser, diff).get("changes"))
        .contains("Stacks are not compared");
    assertThat(browser.open(diff, "").getTexts(".finding:has(.status.better) h2"))
        .contains("tiny-io");
  }

  @Test
  void showsKilledJvmWithUnknownOutcome() throws IOException {
    try (Command.Running jvm =
        createProfiledCommand("killed", "", "io.taskprof.jobs.page.LongRunningJob").start()) {
      Path file = directory.resolve("killed/profile.jsonl");
      Polling.waitUntil(
          "profile.jsonl has a CPU stack of the job",
          () -> {
            assertThat(jvm.process().isAlive()).isTrue();
            return Files.exists(file)
                && Files.readString(file, StandardCharsets.ISO_8859_1).matches(SAMPLED);
          });
      jvm.process().destroyForcibly();
      jvm.await(Duration.ofMinutes(1));
    }
    Map<String, String> views = visitAllViews("killed");
    assertThat(views.get("overview")).contains("1 unknown");
    assertThat(views.get("attempts")).contains("? unknown");
    assertThat(
            browser.open(directory.resolve("killed.html"), "#methods?q=LongRunningJob").getText())
        .contains("LongRunningJob.main");
  }

  @Test
  void chartsMemoryPartsAgainstExhaustedLimit() throws IOException {
    Command.Result result =
        createProfiledCommand(
                "leak",
                ",level=counters",
                "-XX:MaxDirectMemorySize=64m",
                "io.taskprof.jobs.safety.MemoryLeaker",
                "direct",
                "400")
            .run();
    assertThat(result.exitCode()).isEqualTo(1);

    assertThat(visitAllViews("leak").get("utilisation"))
        .containsSubsequence("Memory of one container", "(out of memory)", "direct memory limit");
    browser.open(directory.resolve("leak.html"), "#utilisation");
    // The legend shows the values at the pointer.
    WebElement plot = browser.findAll(".chart .u-over").getFirst();
    new Actions(browser.getDriver()).moveToElement(plot, plot.getSize().width / 2 - 1, 0).perform();
    Polling.waitUntil(
        "the legend has the last snapshot's values",
        () ->
            browser
                .getTexts(".u-series")
                .containsAll(List.of("direct buffers64 MB", "direct memory limit64 MB")));
  }

  private Command createProfiledCommand(String name, String options, String... program) {
    String agent =
        "-javaagent:" + Project.JAR + "=file=" + directory.resolve(name + "/profile.out") + options;
    return Jdk.current().java(agent, "-cp", Project.JOBS_JAR).with((Object[]) program);
  }

  private Map<String, String> visitAllViews(String name) throws IOException {
    // A kill can truncate the last record.
    Profiles.requireNoErrors(Profiles.read(directory.resolve(name + "/profile.jsonl"), _ -> {}));
    return PageSmokeCheck.visitAllViews(
        browser,
        PageSmokeCheck.render(
            directory.resolve(name + ".html"), "report", directory.resolve(name)));
  }
}
