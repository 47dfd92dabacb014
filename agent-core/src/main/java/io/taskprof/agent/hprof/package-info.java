/**
 * Implements hprof's options other than CPU sampling: allocation sites, heap dumps, and the time
 * and destination of the output. These classes are loaded only if such an option is given.
 */
package io.taskprof.agent.hprof;
