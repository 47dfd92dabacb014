/** Runs Spark workloads that have no planted problem, to check the findings for false positives. */
package io.taskprof.it.workloads;
