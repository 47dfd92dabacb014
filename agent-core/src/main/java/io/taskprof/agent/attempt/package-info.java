/**
 * Attributes the counters of task and helper threads to attempts. Those threads only read their
 * clocks and queue intervals; the recorder thread aggregates them.
 */
package io.taskprof.agent.attempt;
