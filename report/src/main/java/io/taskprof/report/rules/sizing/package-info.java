/** Rules that recommend the memory and the cores to request for each container. */
package io.taskprof.report.rules.sizing;
