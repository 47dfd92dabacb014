/** Inserts method hooks into an engine's classes and into the main class. */
package io.taskprof.agent.engine;
