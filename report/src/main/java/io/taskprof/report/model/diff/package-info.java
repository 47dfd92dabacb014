/**
 * Compares two runs of a job. Their inputs may differ in size, so each stage of the earlier run is
 * scaled to the amount of work of the later run. "For the same work" refers to the scaled values.
 */
package io.taskprof.report.model.diff;
