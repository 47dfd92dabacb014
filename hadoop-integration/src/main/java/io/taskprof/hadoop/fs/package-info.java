/** Writes profiles to Hadoop's file systems. */
package io.taskprof.hadoop.fs;
