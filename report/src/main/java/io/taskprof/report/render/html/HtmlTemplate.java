package io.taskprof.report.render.html;

import static java.util.stream.Collectors.joining;

import io.taskprof.report.format.JsonWriter;
import java.io.BufferedReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * An HTML file that inlines its styles, scripts and data, and may load nothing else. Every page
 * includes the resources in {@code shell/}. Its own scripts read the constant {@code data} and end
 * by calling {@code startPage}. Names from a profile reach a page only as data, never as markup.
 */
public final class HtmlTemplate {
  private static final List<String> SHELL_RESOURCES =
      Arrays.asList(
          "uplot/uPlot.min.css",
          "shell/page.css",
          "shell/findings.css",
          "uplot/uPlot.iife.min.js",
          "data.js",
          "shell/numbers.js",
          "shell/dom.js",
          "shell/names.js",
          "shell/route.js",
          "shell/table.js",
          "shell/chart.js",
          "shell/findings.js",
          "shell/shell.js");

  private final List<String> resources = new ArrayList<>(SHELL_RESOURCES);

  /** {@code resources} are the page's .css and .js files in order, relative to this package. */
  public HtmlTemplate(String... resources) {
    this.resources.addAll(Arrays.asList(resources));
  }

  /**
   * Writes the page, which must be stored as UTF-8, and leaves {@code out} open.
   *
   * @param data a map or row, as {@link JsonWriter#writePageData} takes it
   */
  public void write(Object data, Writer out) throws IOException {
    String[] parts = read("shell/page.html").split("/\\*(styles|data|licence|scripts)\\*/", -1);
    out.write(parts[0] + readAll(".css") + parts[1]);
    JsonWriter.writePageData(data, out);
    out.write(parts[2] + read("uplot/LICENSE") + parts[3] + readAll(".js") + parts[4]);
    out.flush();
  }

  private String readAll(String extension) throws IOException {
    StringBuilder text = new StringBuilder();
    for (String name : resources) {
      if (name.endsWith(extension)) {
        text.append(read(name)).append('\n');
      }
    }
    return text.toString();
  }

  private static String read(String name) throws IOException {
    InputStream bytes = HtmlTemplate.class.getResourceAsStream(name);
    if (bytes == null) {
      throw new FileNotFoundException("the resource " + name + " is missing from the jar");
    }
    try (BufferedReader in =
        new BufferedReader(new InputStreamReader(bytes, StandardCharsets.UTF_8))) {
      return in.lines().collect(joining("\n", "", "\n"));
    }
  }
}
