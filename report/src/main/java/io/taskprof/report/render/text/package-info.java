/** Renders reports as text for a terminal or a log. */
package io.taskprof.report.render.text;
