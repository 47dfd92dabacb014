package io.taskprof.it.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Command;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The checks that every generated page must pass, regardless of its data. */
public final class PageSmokeCheck {
  /** CSS selectors of the controls to click in each view that has them. */
  static final List<String> CONTROLS =
      List.of("main th button", ".frame:not(#zoomed)", "#invert", "#fold", ".heat a");

  static final String FINDING_LINKS = "a.evidence-link";
  static final String SEGMENT_LINKS = ".segments a";

  private PageSmokeCheck() {}

  /**
   * Clicks every view, flame graph kind and finding link in headless Chromium. Fails on any console
   * message, network request or invalid number.
   *
   * @return the initial text of each view by its id: overview, hosts, timeline, stacks, methods,
   *     attempts, threads and so on
   */
  public static Map<String, String> visitAllViews(Path page) {
    try (Browser browser = Browser.start()) {
      return visitAllViews(browser, page);
    }
  }

  /** Runs a command of the jar with {@code -o page}, and returns the page. */
  static Path render(Path page, Object... arguments) {
    Command.taskprof(arguments).with("-o", page).run().requireSuccess();
    return page;
  }

  static Map<String, String> visitAllViews(Browser browser, Path page) {
    browser.open(page, "");
    for (int i = 0; i < browser.findAll(FINDING_LINKS).size(); i++) {
      getValidatedText(browser.click(browser.findAll(FINDING_LINKS).get(i)));
      browser.goBack();
    }
    Map<String, String> views = new LinkedHashMap<>();
    int tabCount = browser.findAll("nav a").size();
    for (int tab = 0; tab < tabCount; tab++) {
      String text = getValidatedText(browser.click(browser.findAll("nav a").get(tab)));
      String view = browser.getFragment().substring(1);
      views.put(view, text);
      // In reverse, to end on the default segment, which has the most controls.
      int segmentCount = view.equals("methods") ? 0 : browser.findAll(SEGMENT_LINKS).size();
      for (int i = segmentCount - 1; i >= 0 && segmentCount > 1; i--) {
        getValidatedText(browser.click(browser.findAll(SEGMENT_LINKS).get(i)));
      }
      for (String control : CONTROLS) {
        if (!browser.findAll(control).isEmpty()) {
          getValidatedText(browser.click(control));
        }
      }
    }
    assertThat(browser.drainProblems()).as("console messages and requests of " + page).isEmpty();
    return views;
  }

  private static String getValidatedText(Browser browser) {
    String text = browser.getText();
    assertThat(text)
        .as(browser::getFragment)
        .isNotBlank()
        .doesNotContainPattern("\\b(NaN|undefined|Infinity)\\b|∞|\\[object ");
    return text;
  }
}
