/**
 * The agent's entry points, composition root and recording loop. No other agent package imports
 * this one; extensions use {@link io.taskprof.agent.spi}.
 *
 * <p>{@code premain} delays every task, so the code that it runs uses no lambdas, streams, regular
 * expressions or formatters: the first use of each costs tens of milliseconds.
 */
package io.taskprof.agent;
