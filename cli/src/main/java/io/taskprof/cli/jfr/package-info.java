/** Converts external JFR recordings, which were made without the agent, into profiles. */
package io.taskprof.cli.jfr;
