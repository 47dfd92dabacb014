/**
 * Implements {@code cpu=times}, which counts every call of the selected methods and measures their
 * wall time. The same counters record allocations for {@code heap=sites}.
 *
 * <p>Instrumented code maintains a {@link io.taskprof.agent.instrument.ShadowStack} for each
 * thread. Each call is timed, unless its method is too short relative to the cost of reading the
 * clock; then only a random subset is. The time of the untimed calls is not extrapolated, because
 * one rare slow call would distort the estimate. Instead, a thread samples the shadow stacks.
 * Methods of a few instructions are only counted, and get their time from the CPU samples.
 */
package io.taskprof.agent.instrument;
