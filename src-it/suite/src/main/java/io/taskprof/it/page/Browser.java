package io.taskprof.it.page;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.security.auth.module.UnixSystem;
import io.taskprof.it.TestAssumptions;
import java.io.File;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Drives headless Chromium. Each action returns after the page has been rendered. */
public final class Browser implements AutoCloseable {
  /**
   * A strong reference keeps the logger's level, which hides warnings about the unused DevTools.
   */
  private static final Logger SELENIUM_LOG = Logger.getLogger("org.openqa.selenium");

  /** Waits two more animation frames, because canvases are drawn once their width is known. */
  private static final String AWAIT_RENDERING =
      """
      const done = arguments[0];
      const deadline = performance.now() + 20000;
      (function check() {
        const drawn = document.querySelector('main')?.dataset.route === location.hash;
        const over = drawn || performance.now() > deadline;
        requestAnimationFrame(over ? () => requestAnimationFrame(() => done(drawn)) : check);
      })();
      """;

  private final ChromeDriver driver;
  private String address = "";

  private Browser(Path chromium, Path chromedriver) {
    SELENIUM_LOG.setLevel(Level.SEVERE);
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(chromium.toFile())
            .addArguments(
                "--headless",
                "--window-size=1400,1000",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND");
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability(
        "goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL", LogType.PERFORMANCE, "ALL"));
    options.setExperimentalOption("perfLoggingPrefs", Map.of("enablePage", false));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(chromedriver.toFile()).build(),
            options);
  }

  /** Requires chromium and chromedriver on the PATH. */
  public static Browser start() {
    Path chromium = TestAssumptions.requirePresent(findOnPath("chromium"), "chromium on the PATH");
    Path chromedriver =
        TestAssumptions.requirePresent(findOnPath("chromedriver"), "chromedriver on the PATH");
    TestAssumptions.requireChildProcesses();
    return new Browser(chromium, chromedriver);
  }

  private static Optional<Path> findOnPath(String program) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .map(directory -> Path.of(directory, program))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** Reloads {@code page} with {@code fragment}, such as {@code #hosts} or the empty string. */
  public Browser open(Path page, String fragment) {
    driver.get("about:blank");
    drainProblems();
    address = page.toUri().toString();
    driver.get(address + fragment);
    return awaitRendering();
  }

  /** Clicks the first element that the CSS selector finds. */
  public Browser click(String selector) {
    return click(driver.findElement(By.cssSelector(selector)));
  }

  public Browser click(WebElement element) {
    element.click();
    return awaitRendering();
  }

  /** Clicks the first element that matches {@code selector} and contains {@code text}. */
  public Browser click(String selector, String text) {
    int index =
        getTexts(selector).stream()
            .takeWhile(candidate -> !candidate.contains(text))
            .toList()
            .size();
    return click(findAll(selector).get(index));
  }

  /** Sends {@code keys} to the focused element. */
  public Browser press(CharSequence... keys) {
    return perform(new Actions(driver).sendKeys(keys));
  }

  /**
   * Drags from the offset ({@code x}, {@code y}) from an element's centre, {@code distance} pixels
   * right.
   */
  public Browser drag(String selector, int x, int y, int distance) {
    WebElement element = driver.findElement(By.cssSelector(selector));
    return perform(
        new Actions(driver, Duration.ZERO)
            .scrollToElement(element)
            .moveToElement(element, x, y)
            .clickAndHold()
            .moveByOffset(distance, 0)
            .release());
  }

  public Browser goBack() {
    driver.navigate().back();
    return awaitRendering();
  }

  public List<WebElement> findAll(String selector) {
    return driver.findElements(By.cssSelector(selector));
  }

  /** Returns the text of each element that matches {@code selector}, including hidden ones. */
  public List<String> getTexts(String selector) {
    return ((List<?>)
            executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)",
                selector))
        .stream().map(String::valueOf).toList();
  }

  /** The text of the current view. */
  public String getText() {
    return (String) executeScript("return document.querySelector('main').innerText");
  }

  public String getFragment() {
    return (String) executeScript("return location.hash");
  }

  public Object executeScript(String code, Object... arguments) {
    return Objects.requireNonNull(driver.executeScript(code, arguments), code);
  }

  public ChromeDriver getDriver() {
    return driver;
  }

  /**
   * Returns the console messages, and the requests other than for the page, since the last call.
   */
  public List<String> drainProblems() {
    List<String> problems = new ArrayList<>();
    driver.manage().logs().get(LogType.BROWSER).forEach(entry -> problems.add(entry.toString()));
    for (LogEntry entry : driver.manage().logs().get(LogType.PERFORMANCE)) {
      String url = parseJson(entry.getMessage()).at("/message/params/request/url").asText();
      if (!url.isEmpty() && !url.equals(address) && !url.startsWith("data:")) {
        problems.add("requested " + url);
      }
    }
    return problems;
  }

  private static JsonNode parseJson(String json) {
    try {
      return new ObjectMapper().readTree(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Browser perform(Actions actions) {
    actions.perform();
    return awaitRendering();
  }

  private Browser awaitRendering() {
    if (!Objects.equals(driver.executeAsyncScript(AWAIT_RENDERING), true)) {
      throw new IllegalStateException(
          getFragment() + " was not rendered within 20 s: " + drainProblems());
    }
    return this;
  }

  @Override
  public void close() {
    driver.quit();
  }
}
