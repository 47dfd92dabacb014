/** Measures the overhead of taskprof and of other profilers. */
package io.taskprof.it.overhead;
