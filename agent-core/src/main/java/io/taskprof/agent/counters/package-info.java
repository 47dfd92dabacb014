/** Reads the counters of this process, its threads and its descendants, from /proc or MXBeans. */
package io.taskprof.agent.counters;
