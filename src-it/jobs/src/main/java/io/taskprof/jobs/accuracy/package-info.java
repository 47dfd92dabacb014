/** Workloads that measure their own CPU profile. */
package io.taskprof.jobs.accuracy;
