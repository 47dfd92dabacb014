/** Statistics and derived quantities that the other analyses share. */
package io.taskprof.report.analysis.metrics;
