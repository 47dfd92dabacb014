/**
 * JFR as a sampler: it records in memory, with events enabled by name, and is dumped at each flush.
 * Only {@link io.taskprof.agent.jfr.JfrSamplerFactory} may be loaded in a JVM without JFR.
 */
package io.taskprof.agent.jfr;
