/** Access to the JVM's clocks, heap metrics, diagnostic commands and internal classes. */
package io.taskprof.agent.jvm;
