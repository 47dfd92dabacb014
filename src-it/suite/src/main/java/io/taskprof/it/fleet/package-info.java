/** Generates many job summaries from one real summary, and times {@code fleet} on them. */
package io.taskprof.it.fleet;
