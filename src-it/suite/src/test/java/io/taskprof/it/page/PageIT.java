package io.taskprof.it.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The pages of a {@link SyntheticJob}, whose comment gives the numbers expected here. */
class PageIT {
  @TempDir static Path directory;
  private static Path logs;
  private static Path page;
  @AutoClose private static Browser browser;

  @BeforeAll
  static void start() throws IOException {
    browser = Browser.start();
    logs = SyntheticJob.createSmall().writeTo(directory.resolve("small"));
    page = PageSmokeCheck.render(directory.resolve("small.html"), "report", logs);
  }

  @AfterEach
  void assertNoConsoleMessagesOrRequests() {
    assertThat(browser.drainProblems()).isEmpty();
  }

  /** {@link PageSmokeCheck} clicks only what it finds, so a stale selector would not fail it. */
  @Test
  void everySmokeCheckSelectorMatchesAnElement() {
    List<String> unmatched = new ArrayList<>(PageSmokeCheck.CONTROLS);
    unmatched.addAll(List.of(PageSmokeCheck.FINDING_LINKS, PageSmokeCheck.SEGMENT_LINKS));
    for (String fragment : List.of("", "#hosts", "#stacks")) {
      browser.open(page, fragment);
      unmatched.removeIf(selector -> !browser.findAll(selector).isEmpty());
    }
    assertThat(unmatched).isEmpty();
  }

  @Test
  void findingLinksToStackComparison() {
    browser.open(page, "");
    assertThat(browser.getTexts(".finding").get(0)).contains("node-3, node-6 and node-7", "Remedy");
    assertThat(browser.getTexts(".breakdown tr")).contains("system244 s25%", "I/O80 s8.3%");

    browser.click("a.evidence-link", "Compare the stacks");
    assertThat(browser.getText()).contains("these hosts: 408 s; the other hosts: 204 s");
    assertThat(getFirstRow("differences"))
        .containsExactly("com.shop.Clock.now", "204 s", "0", "+204 s");

    assertThat(browser.goBack().getTexts("nav [aria-current]")).containsExactly("Overview");
  }

  @Test
  void overviewShowsSampleCountsAndCallTrees() {
    browser.open(page, "");
    assertThat(getFirstRow("stages")).contains("8,000");
    // The finding compares one stage, in which the slow hosts ran 12 attempts.
    assertThat(browser.getTexts(".finding .call-tree tr"))
        .contains("Clock.nowcom.shopsystem 102 s0");
    assertThat(browser.getTexts("section.card .call-tree tr"))
        .containsSubsequence(
            "+Parser.parsecom.shopuser 400 s45%", "+Clock.nowcom.shopsystem 204 s23%");
  }

  @Test
  void heatMapShowsSlowHostsAndTheirSetting() {
    browser.open(page, "").click("#tab-hosts");
    assertThat(browser.getTexts("#cost-map tr")).contains("▲ node-32.00×2.00×", "node-41.00×1.00×");
    assertThat(browser.getTexts("#share-map tr")).contains("▲ node-353%53%", "node-45.9%5.9%");
    assertThat(browser.getTexts("#settings-table tr")).contains("hpet▲ node-3, ▲ node-6, ▲ node-7");

    browser.click("#cost-map a", "2.00×");
    assertThat(browser.getFragment()).isEqualTo("#stacks?host=node-3&stage=0&compare=y");
  }

  @Test
  void filteredFlameGraphsSumToCounters() {
    browser.open(page, "#stacks");
    assertThat(getFlameLegend()).containsExactly("user 10.7 min (72%)", "system 244 s (28%)");
    browser.click("#host option", "node-3").click("#stage option", "stage 1");
    assertThat(getFlameLegend()).containsExactly("user 32 s (47%)", "system 36 s (53%)");
    browser.click("#phase option", "apply");
    assertThat(getFlameLegend()).containsExactly("user 12 s (26%)", "system 34 s (74%)");
    browser.click("#attempt option", "_1_3_2");
    assertThat(getFlameLegend()).containsExactly("user 3 s (26%)", "system 8.5 s (74%)");
    assertThat(browser.getTexts(".frame")).contains("[unsampled]").doesNotContain("Parser.parse");

    browser.click("#phase option", "all").click("#compare");
    // The other 39 attempts of the stage are 11 on slow hosts at 17 s and 28 at 8.5 s.
    assertThat(browser.getText()).contains("this attempt: 17 s; the other attempts: 10.9 s");
    browser.click("#compare").click("#kind-wait");
    assertThat(getFlameLegend()).containsExactly("I/O 1 s (100%)");
    browser.click("#kind-alloc");
    assertThat(getFlameLegend()).containsExactly("allocated 64 MB (100%)");
  }

  @Test
  void flameGraphZoomsSearchesInvertsAndFolds() {
    browser.open(page, "#stacks").click(".frame", "Clock.now");
    assertThat(browser.getTexts("#zoomed")).containsExactly("Clock.now");
    assertThat(browser.getTexts(".frame")).doesNotContain("Parser.parse");
    assertThat(browser.open(page, browser.getFragment()).getTexts("#zoomed"))
        .containsExactly("Clock.now");

    browser.click("#unzoom").press("/", "clock");
    assertThat(browser.getTexts(".matched")).containsExactly("Matched 204 s (23%)");
    assertThat(browser.getTexts(".frame.match")).containsExactly("Clock.now");

    browser.click("#fold");
    assertThat(browser.getTexts(".frame"))
        .startsWith("all", "Sessions.call")
        .contains("FileInputStream.read")
        .doesNotContain("Thread.run", "Task.run", "FileInputStream.readBytes");
    browser.click("#invert");
    assertThat(browser.getTexts(".frame")).startsWith("all", "Parser.parse", "Clock.now");
  }

  @Test
  void keyboardSelectsViewsFramesAndTheme() {
    browser.open(page, "").press("4");
    assertThat(browser.getFragment()).isEqualTo("#stacks");
    browser.press("/", Keys.TAB, Keys.ARROW_DOWN, Keys.ARROW_RIGHT, Keys.ENTER);
    assertThat(browser.getTexts("#zoomed")).containsExactly("[unsampled]");
    assertThat(browser.press(Keys.ESCAPE).getTexts("#zoomed")).containsExactly("all");

    String background = "return getComputedStyle(document.body).backgroundColor";
    Object before = browser.executeScript(background);
    assertThat(browser.press("t").executeScript(background)).isNotEqualTo(before);
  }

  @Test
  void tablesSortAndTimelineLinksToAttempts() {
    browser.open(page, "#attempts");
    assertThat(getFirstRow("attempts")).contains("✕ failed");
    assertThat(browser.click("th button", "Wall time").getFragment())
        .endsWith("attempts=-Wall+time");
    assertThat(getFirstRow("attempts")).contains("18 s");
    browser.click("th button", "Wall time");
    assertThat(getFirstRow("attempts")).contains("9.5 s");
    assertThat(browser.click(".more").getTexts("#attempts-table tbody tr")).hasSize(80);

    browser.click("#tab-timeline").click("#host option", "node-3").drag(".u-over", 0, 0, 100);
    assertThat(browser.getFragment()).matches("#timeline\\?host=node-3&from=7\\d{4}&to=8\\d{4}");
    browser.drag("canvas.lanes", 0, -10, 0);
    assertThat(browser.getFragment())
        .isEqualTo("#attempts?attempt=attempt_1700000000000_0042_1_3_0");
    assertThat(browser.getTexts(".attempt .breakdown tr"))
        .containsExactly("read9 s50%", "apply9 s50%");
  }

  @Test
  void utilisationShowsReservedResources() {
    browser.open(page, "").click("#tab-utilisation").click("#by-containers");
    assertThat(browser.getTexts(".tiles > div")).contains("Reserved memory used50%over time");
    assertThat(getFirstRow("reserved")).contains("2", "136 s", "47%", "50%", "900 MB");
  }

  @Test
  void markupInNamesIsEscaped() throws IOException {
    String markup = "</script><img src=x onerror=alert(1)>\"'&amp;<!--#?=%\u202e\u001b[2J/*data*/";
    SyntheticJob job = new SyntheticJob(5, 1, 3, List.of(3), name -> name + markup);
    Path slowLogs = job.writeTo(directory.resolve("markup"));
    Path baselineLogs = job.withoutSlowHosts().writeTo(directory.resolve("markup-baseline"));
    String expectedText = "</script><img src=x onerror=alert(1)>\"'&amp;<!--#?=%??[2J/*data*/";

    Path report = PageSmokeCheck.render(directory.resolve("markup.html"), "report", slowLogs);
    Map<String, String> views = PageSmokeCheck.visitAllViews(browser, report);
    assertThat(views.get("hosts")).contains("node-3" + expectedText);
    assertThat(views.get("methods")).contains("Clock.now" + expectedText);
    assertThat(views.get("threads")).contains(expectedText.substring(0, 20));
    assertThat(browser.open(report, "").click("a.evidence-link", "Compare").getText())
        .contains("+25.5 s");
    assertThat(Files.readString(report)).doesNotContain("<img");

    Path diff =
        PageSmokeCheck.render(
            directory.resolve("markup-diff.html"), "diff", slowLogs, baselineLogs);
    assertThat(PageSmokeCheck.visitAllViews(browser, diff).get("changes"))
        .contains("Clock.now" + expectedText, "Gone", "−25.5 s");
    assertThat(Command.taskprof("diff", slowLogs, baselineLogs).readStdout())
        .contains(expectedText)
        .doesNotContain("\u001b", "\u202e");
  }

  @Test
  void pageOfHundredThousandAttemptsIsSmallWithExactTotals() throws IOException {
    Path huge =
        PageSmokeCheck.render(
            directory.resolve("huge.html"),
            "report",
            SyntheticJob.createHuge().writeTo(directory.resolve("huge")));
    assertThat(Files.size(huge)).isLessThan(10_000_000);

    assertThat(browser.open(huge, "").getText())
        .contains("100,000", "Only 10,000 of 100,000 attempts", "Stacks were resampled");
    browser.click("#tab-stacks");
    assertThat(getFlameLegend()).containsExactly("user 222 h (91%)", "system 21 h (8.6%)");
    assertThat(browser.click("#tab-attempts").getText())
        .contains("✕ failed", "90,000 shorter attempts");
    assertThat(browser.click("#tab-timeline").getText()).contains("40 of 100 hosts");
    assertThat(browser.click("#tab-hosts").getTexts("#cost-map .flagged")).hasSize(3);
  }

  private static List<String> getFlameLegend() {
    return browser.getTexts(".flame-key .legend > span");
  }

  private static List<String> getFirstRow(String table) {
    return browser.getTexts("#" + table + "-table tbody tr:first-child td");
  }
}
