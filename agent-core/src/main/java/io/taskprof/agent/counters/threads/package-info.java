/** Tracks every thread of the process, so that the counters by thread kind sum to the process's. */
package io.taskprof.agent.counters.threads;
