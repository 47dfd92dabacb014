/**
 * The resources that a job reserved and used, and each stage's bottleneck. Requires only counters,
 * no stack samples. docs/utilisation.md defines every quantity.
 */
package io.taskprof.report.analysis.usage;
