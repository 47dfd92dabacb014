/** Reads and checks taskprof's output: profiles, JSON reports and collapsed stacks. */
package io.taskprof.it.output;
