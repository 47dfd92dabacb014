/** Quantities derived from a job. They are computed once, for the rules and the report model. */
package io.taskprof.report.analysis;
