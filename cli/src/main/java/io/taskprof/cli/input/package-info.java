/** Finds profiles in directories, files, archives, the output of yarn logs, and Hadoop. */
package io.taskprof.cli.input;
