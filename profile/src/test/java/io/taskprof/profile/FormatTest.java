package io.taskprof.profile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.taskprof.profile.compact.ProfileLimits;
import io.taskprof.profile.format.ProfileFormat;
import io.taskprof.profile.format.RecordFilter;
import io.taskprof.profile.format.StackCache;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class FormatTest {
  private static final String HEADER =
      "{\"type\":\"taskprof\",\"version\":1,\"jvm\":\"j\",\"start\":5}\n";

  @Property(seed = "5", tries = 60)
  void roundTripPreservesProfile(@ForAll long seed, @ForAll boolean compacted) throws IOException {
    Profile profile =
        compacted
            ? new ProfileLimits(3, 9, 4_000).applyTo(RandomProfile.of(seed))
            : RandomProfile.of(seed);
    byte[] bytes = ProfileFormat.toBytes(profile);
    Profile decoded = ProfileFormat.read(new ByteArrayInputStream(bytes), Assertions::fail);
    assertThat(ProfileFormat.toBytes(decoded)).isEqualTo(bytes);
    assertThat(decoded.properties).isEqualTo(profile.properties);
    assertThat(listContents(decoded)).isEqualTo(listContents(profile));
  }

  @Property(seed = "6", tries = 100)
  void truncationLosesOnlyTheLastLine(@ForAll long seed) throws IOException {
    byte[] bytes = ProfileFormat.toBytes(RandomProfile.of(seed));
    int length = 100 + new Random(seed).nextInt(bytes.length - 101);
    int completeLength = length;
    while (bytes[completeLength - 1] != '\n') {
      completeLength--;
    }
    List<String> warnings = new ArrayList<>();
    Profile truncated = read(Arrays.copyOf(bytes, length), warnings);
    assertThat(warnings).hasSize(completeLength == length || bytes[length] == '\n' ? 0 : 1);
    assertThat(listContents(truncated))
        .containsAll(listContents(read(Arrays.copyOf(bytes, completeLength), warnings)));
  }

  @Property(seed = "7", tries = 200)
  void corruptByteLosesAtMostTwoSnapshotsAndWarnsOnce(@ForAll long seed, @ForAll byte noise)
      throws IOException {
    Profile profile = RandomProfile.of(seed);
    byte[] bytes = ProfileFormat.toBytes(profile);
    bytes[100 + new Random(seed).nextInt(bytes.length - 100)] = noise;
    List<String> warnings = new ArrayList<>();
    assertThat(read(bytes, warnings).snapshots)
        .hasSizeGreaterThanOrEqualTo(profile.snapshots.size() - 2);
    assertThat(warnings).hasSizeLessThan(2);
  }

  @Property(seed = "8", tries = 200)
  void stackFilterGivesSameStacksWhenTruncatedProfilePrecedesAnother(
      @ForAll long seed, @ForAll StackMetric metric) throws IOException {
    byte[] bytes = ProfileFormat.toBytes(RandomProfile.of(seed));
    byte[] joined = Arrays.copyOf(bytes, 100 + new Random(seed).nextInt(bytes.length - 101));
    joined = Arrays.copyOf(joined, joined.length + bytes.length);
    System.arraycopy(bytes, 0, joined, joined.length - bytes.length, bytes.length);

    assertThat(readStackData(joined, RecordFilter.forStacks(Set.of(metric)), metric))
        .isEqualTo(readStackData(joined, RecordFilter.ALL, metric));
  }

  private static List<Object> readStackData(byte[] bytes, RecordFilter filter, StackMetric metric)
      throws IOException {
    List<Object> results = new ArrayList<>();
    ProfileFormat.readAll(
        new ByteArrayInputStream(bytes),
        new StackCache(),
        filter,
        profile -> {
          List<WeightedStacks> selected =
              profile.weightedStacks.stream().filter(element -> element.metric == metric).toList();
          results.add(profile.weightedStacks.isEmpty());
          results.add(
              listContents(
                  profile
                      .withSnapshots(List.of(profile.getLastSnapshot()), List.of())
                      .withStacks(selected, List.of())));
        },
        results::add);
    return results;
  }

  @Test
  void skipsUnknownRecordsAndRejectsNewerVersion() throws IOException {
    List<String> warnings = new ArrayList<>();
    String additions =
        "{\"type\":\"new\",\"x\":[1.5,{}]}\n{\"type\":\"note\",\"text\":\"kept\",\"more\":true}\n";
    assertThat(read((HEADER + additions).getBytes(UTF_8), warnings).diagnostics)
        .containsExactly("kept");
    assertThat(warnings).isEmpty();
    assertThatIOException()
        .isThrownBy(() -> read(HEADER.replace(":1,", ":2,").getBytes(UTF_8), warnings))
        .withMessageContaining("use a newer taskprof.jar");
  }

  @Test
  void rejectsInputThatExceedsLimits() throws IOException {
    List<String> warnings = new ArrayList<>();
    read((HEADER + "[".repeat(100_000)).getBytes(UTF_8), warnings);
    assertThat(warnings).singleElement().asString().contains("line 2");
    assertThatIOException()
        .isThrownBy(() -> read((HEADER + " ".repeat(17 << 20)).getBytes(UTF_8), warnings))
        .withMessageContaining("limit of 16 MB");
  }

  @Test
  void rejectsHeaderWithoutIntegerStart() {
    for (String member : List.of(",\"start\":null", ",\"start\":1.5e12", "")) {
      byte[] header = HEADER.replace(",\"start\":5", member).getBytes(UTF_8);
      assertThatIOException()
          .isThrownBy(() -> read(header, new ArrayList<>()))
          .withMessage("has a header whose start is missing or not an integer");
    }
  }

  @Test
  void warningNamesInvalidValue() throws IOException {
    String stacks = "{\"type\":\"stacks\",\"first\":1,\"frames\":[\"A.run\"],\"nodes\":[0,0,0]}\n";
    Map<String, String> reasonByLine =
        Map.of(
            "{\"type\":\"weights\",\"rows\":[812,1,1]}",
            "stack id 812 is outside [0, 2)",
            "{\"type\":\"weights\",\"rows\":[1,-7,1]}",
            "amount -7 is negative",
            "{\"type\":\"weights\",\"rows\":[1,1]}",
            "the length 2 of rows is not a multiple of 3",
            "{\"type\":\"stacks\",\"first\":9}",
            "the first stack id is 9, expected 2",
            "{\"type\":\"tick\",\"time\":\"secret\"}",
            "expected a value of type Long in time",
            "{\"type\":secret}",
            "invalid JSON");
    for (Map.Entry<String, String> entry : reasonByLine.entrySet()) {
      List<String> warnings = new ArrayList<>();
      read((HEADER + stacks + entry.getKey()).getBytes(UTF_8), warnings);
      assertThat(warnings)
          .containsExactly(
              "is truncated or corrupt (line 3: %s); the other lines are used"
                  .formatted(entry.getValue()));
    }
  }

  @Test
  void replacesMalformedUtf8AndKeepsTheRecord() throws IOException {
    List<String> warnings = new ArrayList<>();
    byte[] latin1 = (HEADER + "{\"type\":\"note\",\"text\":\"t\u00e2che\"}\n").getBytes(ISO_8859_1);
    assertThat(read(latin1, warnings).diagnostics).containsExactly("t\ufffdche");
    assertThat(warnings).isEmpty();
  }

  @Test
  void usesEarlierThreadsRecordWhenLastIsCorrupt() throws IOException {
    List<String> warnings = new ArrayList<>();
    String record = "{\"type\":\"threads\",\"rows\":[{\"name\":\"main\",\"count\":%d}]}\n";
    String text = HEADER + record.formatted(1) + record.formatted(2) + record.formatted(-3);
    assertThat(read(text.getBytes(UTF_8), warnings).threads)
        .map(thread -> thread.count)
        .containsExactly(2L);
    assertThat(warnings).singleElement().asString().contains("line 4: count -3 is negative");
  }

  private static Profile read(byte[] bytes, List<String> warnings) throws IOException {
    return ProfileFormat.read(new ByteArrayInputStream(bytes), warnings::add);
  }

  private static List<Object> listContents(Profile profile) {
    List<Object> parts = new ArrayList<>(profile.diagnostics);
    profile.snapshots.forEach(snapshot ->
        parts.add(
            List.of(snapshot.timeMillis, snapshot.process, snapshot.groups, snapshot.gauges)));
    profile.attempts.forEach(element ->
        parts.add(
            List.of(
                element.id,
                element.stage,
                element.outcome,
                element.endMillis,
                element.wallNanos,
                element.count,
                element.counters,
                element.taskMetrics,
                element.lastStack)));
    profile.weightedStacks.forEach(element ->
        parts.add(
            List.of(element.labels, element.metric, element.getStack(0), element.getTotal())));
    return parts;
  }
}
