/** Which part of a container's memory grew, how fast, and whether that ended in a failure. */
package io.taskprof.report.analysis.memory;
