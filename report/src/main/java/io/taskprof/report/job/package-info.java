/** Merges the profiles of many JVMs into one job, and queries its stacks. */
package io.taskprof.report.job;
