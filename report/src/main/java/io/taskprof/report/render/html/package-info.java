/** Renders reports as self-contained HTML pages. The scripts and styles are resources here. */
package io.taskprof.report.render.html;
