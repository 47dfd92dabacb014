/**
 * What a report says, independent of its format: {@link io.taskprof.report.model.JobReport} and the
 * schemas of its tables.
 */
package io.taskprof.report.model;
