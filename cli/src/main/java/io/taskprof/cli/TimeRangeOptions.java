package io.taskprof.cli;

import io.taskprof.report.job.TimeRangeFilter;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** A mixin for {@code --since} and {@code --until}. */
final class TimeRangeOptions {
  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = EpochMillisConverter.class,
      description =
          "Exclude data before this time: 2026-03-01T14:30:00Z, '2026-03-01 14:30' (local time), a date, seconds or milliseconds since 1970, or an age such as 90s, 15m, 2h or 7d.")
  private long sinceMillis = Long.MIN_VALUE;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      converter = EpochMillisConverter.class,
      description = "Exclude data after this time.")
  private long untilMillis = Long.MAX_VALUE;

  boolean isUnbounded() {
    return sinceMillis == Long.MIN_VALUE && untilMillis == Long.MAX_VALUE;
  }

  TimeRangeFilter toFilter() throws IOException {
    if (sinceMillis >= untilMillis) {
      throw new IOException("--since must be before --until");
    }
    return new TimeRangeFilter(sinceMillis, untilMillis);
  }

  /** Parses an instant or an age into epoch milliseconds. */
  static final class EpochMillisConverter implements ITypeConverter<Long> {

    @Override
    public Long convert(String text) {

      if (text.matches("\\d{1,9}[smhd]")) {
        return System.currentTimeMillis()
            - Duration.parse((text.endsWith("d") ? "P" : "PT") + text).toMillis();
      } else if (text.matches("\\d{10}|\\d{13}")) {
        return Long.parseLong(text) * (text.length() == 10 ? 1000 : 1);
      }
      try {
        String iso = text.replaceFirst(" ?UTC$", "Z").replace(' ', 'T');
        TemporalAccessor time =
            DateTimeFormatter.ISO_DATE_TIME.parseBest(
                iso.contains("T") ? iso : iso + "T00:00", Instant::from, LocalDateTime::from);
        return (time instanceof Instant
                ? (Instant) time
                : ((LocalDateTime) time).atZone(ZoneId.systemDefault()).toInstant())
            .toEpochMilli();
      } catch (DateTimeParseException | ArithmeticException e) {
        throw new TypeConversionException(
            "'" + text + "' is not a time such as 2026-03-01T14:30:00Z, '2026-03-01 14:30' or 15m");
      }
    }
  }
}
