package io.taskprof.it.page;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.DoubleStream;

/** Measures the page of 100,000 attempts: its size, and how long each view takes to open. */
public final class PageBenchmark {
  private static final int RUN_COUNT = 3;

  private PageBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    Path directory = Project.ROOT.resolve("src-it/suite/target/page-benchmark");
    Path logs = SyntheticJob.createHuge().writeTo(directory.resolve("logs"));
    Path page = directory.resolve("report.html");
    long startNanos = System.nanoTime();
    Command.taskprof("report", logs, "-o", page).run().requireSuccess();
    System.out.printf(
        "%.1f MB, read and written in %.1f s%n",
        Files.size(page) / 1e6, (System.nanoTime() - startNanos) / 1e9);

    try (Browser browser = Browser.start()) {
      for (String view :
          List.of("overview", "hosts", "timeline", "stacks", "methods", "attempts")) {
        double maxMillis =
            DoubleStream.generate(() -> measureOpenMillis(browser, page, view))
                .limit(RUN_COUNT)
                .max()
                .orElseThrow();
        System.out.printf(
            "%-9s opens in %4.0f ms (the slowest of %d)%n", view, maxMillis, RUN_COUNT);
      }
    }
  }

  /** From the start of the navigation until two frames after the view was drawn. */
  private static double measureOpenMillis(Browser browser, Path page, String view) {
    return ((Number) browser.open(page, "#" + view).executeScript("return performance.now()"))
        .doubleValue();
  }
}
