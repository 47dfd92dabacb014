package io.taskprof.report.model.page;

import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;

import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.MemoryFailureKind;
import io.taskprof.profile.compact.SnapshotDownsampler;
import io.taskprof.report.analysis.memory.MemoryFailure;
import io.taskprof.report.analysis.memory.MemoryPart;
import io.taskprof.report.analysis.usage.ContainerUsage;
import io.taskprof.report.analysis.usage.MemoryUsage;
import io.taskprof.report.format.Schema;
import io.taskprof.report.format.Table;
import io.taskprof.report.model.JobReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of single containers' memory over time. A sum over containers would hide a failure. */
final class MemoryCharts {
  private static final int MAX_CONTAINERS = 20;
  private static final int MAX_POINTS = 200;

  private static final class Chart {
    final ContainerUsage container;
    final @Nullable MemoryFailure failure;

    Chart(ContainerUsage container) {
      this.container = container;
      failure = MemoryFailure.detect(container);
    }

    List<CounterSnapshot> selectSnapshots() {
      return SnapshotDownsampler.downsample(container.jvm.profile, MAX_POINTS, MAX_POINTS)
          .snapshots;
    }

    long[] getKilobytes(MemoryPart part) {
      return MemoryUsage.fromSnapshots(selectSnapshots()).stream()
          .mapToLong(usage -> Math.round(1024 * part.getMb(usage)))
          .toArray();
    }

    double getLimitFraction() {
      double limitMb = container.allocation.limitMb;
      return limitMb > 0 ? container.peak.residentMb / limitMb : 0;
    }
  }

  private MemoryCharts() {}

  /** Lists the failed containers first, and then those that were nearest to their limits. */
  static Table<?> create(JobReport report) {
    List<Chart> charts =
        report.getUtilisation().containers.stream()
            .filter(container -> container.peak.residentMb > 0)
            .map(Chart::new)
            .sorted(
                comparing((Chart chart) -> chart.failure == null)
                    .thenComparingDouble(
                        chart -> chart.failure == null ? 0 : -chart.failure.growth.getIncreaseMb())
                    .thenComparingDouble(chart -> -chart.getLimitFraction())
                    .thenComparingDouble(chart -> -chart.container.peak.residentMb))
            .limit(MAX_CONTAINERS)
            .collect(toList());
    Schema<Chart> schema =
        Schema.of(Chart.class)
            .add("jvm", TEXT, chart -> chart.container.jvm.id)
            .add("name", TEXT, chart -> chart.container.name)
            .add("host", TEXT, chart -> chart.container.jvm.host)
            .add("limitMb", VALUE, chart -> Math.round(chart.container.allocation.limitMb))
            .add(
                "failedPart",
                TEXT,
                chart -> chart.failure == null ? "" : chart.failure.growth.part.name())
            .add(
                "partLimitMb",
                VALUE,
                chart ->
                    chart.failure == null || chart.failure.kind == MemoryFailureKind.CONTAINER
                        ? 0
                        : Math.round(chart.failure.limitMb))
            .add(
                "millis",
                VALUE,
                chart ->
                    chart.selectSnapshots().stream()
                        .mapToLong(snapshot -> snapshot.timeMillis - report.startMillis)
                        .toArray());
    for (MemoryPart part : MemoryPart.values()) {
      schema = schema.add(part.name(), VALUE, chart -> chart.getKilobytes(part));
    }
    return schema.toTable(charts);
  }
}
