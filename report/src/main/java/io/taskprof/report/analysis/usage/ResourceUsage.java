package io.taskprof.report.analysis.usage;

/** The reserved and used amounts of one resource, in core-seconds or MB-seconds. */
public final class ResourceUsage {
  public static final ResourceUsage NONE = new ResourceUsage(0, 0, 0, 0);

  public final double reserved;
  public final double used;

  /** The part of {@link #used} that exceeded the reservation at the time. */
  public final double aboveReservation;

  /** The part of {@link #used} by JVMs that have no reservation, such as a client's driver. */
  public final double withoutReservation;

  ResourceUsage(double reserved, double used, double aboveReservation, double withoutReservation) {
    this.reserved = reserved;
    this.used = used;
    this.aboveReservation = aboveReservation;
    this.withoutReservation = withoutReservation;
  }

  /**
   * Creates the usage of an interval with constant load. {@code reserved} is 0 if there is none.
   */
  public static ResourceUsage of(double reserved, double used) {
    return reserved > 0
        ? new ResourceUsage(reserved, used, Math.max(0, used - reserved), 0)
        : new ResourceUsage(0, used, 0, used);
  }

  /** Returns used / reserved over the JVMs that have a reservation, or NaN if none has. */
  public double getUsedFraction() {
    return reserved > 0 ? (used - withoutReservation) / reserved : Double.NaN;
  }

  /**
   * Returns the unused reservation. Usage above the reservation at other times does not offset it.
   */
  public double getIdle() {
    return Math.max(0, reserved - (used - withoutReservation - aboveReservation));
  }

  public ResourceUsage plus(ResourceUsage other) {
    return new ResourceUsage(
        reserved + other.reserved,
        used + other.used,
        aboveReservation + other.aboveReservation,
        withoutReservation + other.withoutReservation);
  }

  public ResourceUsage times(double factor) {
    return new ResourceUsage(
        reserved * factor, used * factor, aboveReservation * factor, withoutReservation * factor);
  }
}
