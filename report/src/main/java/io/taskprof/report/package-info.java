/** Merges profiles into a job, evaluates rules on it, and renders the report. */
package io.taskprof.report;
