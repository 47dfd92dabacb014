/** Renders reports as JSON. */
package io.taskprof.report.render.json;
