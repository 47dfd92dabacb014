/** The memory gauges: which part of the process tree holds how much, now and at its peak. */
package io.taskprof.agent.counters.memory;
