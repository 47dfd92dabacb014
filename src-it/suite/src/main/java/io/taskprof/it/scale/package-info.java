/** Measures the time and memory needed to merge the profiles of a large job. */
package io.taskprof.it.scale;
