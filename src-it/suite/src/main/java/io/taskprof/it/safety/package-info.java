/** Measures the agent's memory overhead in a long-lived JVM. */
package io.taskprof.it.safety;
