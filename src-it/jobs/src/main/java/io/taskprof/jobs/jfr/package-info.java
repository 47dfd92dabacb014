/** Programs that the JDK or async-profiler records without the agent. */
package io.taskprof.jobs.jfr;
