/** Renders tables as CSV. */
package io.taskprof.report.render.csv;
