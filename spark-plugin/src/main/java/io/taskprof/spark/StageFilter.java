package io.taskprof.spark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of the option {@code stages}: the stages whose tasks keep their stacks. */
final class StageFilter {
  /** Inclusive ranges of stage ids. An empty list includes all stages. */
  private final List<int[]> ranges;

  private StageFilter(List<int[]> ranges) {
    this.ranges = ranges;
  }

  /**
   * Parses items such as {@code 3}, {@code 5-7} and {@code 20-}. If one is invalid, all stages are
   * included.
   */
  static StageFilter parse(List<String> items, Consumer<String> warnings) {
    List<int[]> ranges = new ArrayList<>();
    for (String item : items) {
      Matcher range = Pattern.compile("(\\d{1,9})(-(\\d{1,9})?)?").matcher(item.trim());
      if (range.matches()) {
        int first = Integer.parseInt(range.group(1));
        int last =
            range.group(3) != null
                ? Integer.parseInt(range.group(3))
                : range.group(2) != null ? Integer.MAX_VALUE : first;
        if (first <= last) {
          ranges.add(new int[] {first, last});
          continue;
        }
      }
      warnings.accept("option stages expects stage ids, as in 3+5-7+20-; it is ignored");
      return new StageFilter(Collections.emptyList());
    }
    return new StageFilter(ranges);
  }

  boolean includes(int stage) {
    for (int[] range : ranges) {
      if (stage >= range[0] && stage <= range[1]) {
        return true;
      }
    }
    return ranges.isEmpty();
  }
}
