/** Programs that inject faults into the JVM in which the agent runs. */
package io.taskprof.jobs.safety;
