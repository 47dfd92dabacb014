/** Samples stacks continuously, by thread dumps and JFR, and attributes them at each flush. */
package io.taskprof.agent.sampling;
