/**
 * Estimates time and allocation by stack from stack samples and per-thread counters. The counters
 * are exact and fix the totals; the samples only estimate how a total is distributed over stacks.
 * See "Sampling and attribution" in docs/architecture.md.
 *
 * <ul>
 *   <li>A <em>batch</em> is the data between two flushes.
 *   <li>A <em>poll</em> is one read of a thread's clocks, at a random instant. A <em>window</em> is
 *       the interval between two polls.
 *   <li>A <em>dump</em> is a stack sample that a poll takes by a thread dump. Dumps observe every
 *       thread state, but have safepoint bias: they show Java code at its next safepoint poll.
 *   <li>JFR's samples have no safepoint bias, but have coverage bias: they miss JVM stubs, runtime
 *       calls and, depending on the sampler, native methods.
 *   <li>A <em>group</em> is one thread's data under one set of labels. Each group is a stratum
 *       whose samples are scaled to its own counters.
 * </ul>
 *
 * <p>{@link io.taskprof.agent.sampling.attribution.SampleAttributor} is the entry point. The
 * package uses no threads, clocks or files: instants are {@code System.nanoTime} values that the
 * caller supplies.
 */
package io.taskprof.agent.sampling.attribution;
