/** Compares the attempts and the hosts of a stage by their cost per unit of work. */
package io.taskprof.report.analysis.compare;
