/** Measures and limits the time for which the profiler's safepoints stop the task. */
package io.taskprof.agent.jvm.safepoint;
