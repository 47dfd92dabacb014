/** Compares the profilers' results with the CPU times that a workload measures itself. */
package io.taskprof.it.accuracy;
