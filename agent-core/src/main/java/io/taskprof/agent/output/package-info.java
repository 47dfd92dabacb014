/** A JVM's output files: their location, permissions, atomic replacement and size limit. */
package io.taskprof.agent.output;
