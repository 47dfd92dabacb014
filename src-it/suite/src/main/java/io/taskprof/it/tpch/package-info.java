/** TPC-H on real Spark, profiled by taskprof and async-profiler in the same executor. */
@NullMarked
package io.taskprof.it.tpch;

import org.jspecify.annotations.NullMarked;
