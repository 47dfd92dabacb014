/**
 * The interfaces between the recorder and its extensions: engine adapters, hprof's options and the
 * samplers. An extension receives an {@link io.taskprof.agent.spi.AgentContext}, and never names
 * the class that implements it.
 */
package io.taskprof.agent.spi;
