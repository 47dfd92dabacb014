/** TPC-H on Spark SQL: data generation, query execution and a log of the tasks' time ranges. */
@NullMarked
package io.taskprof.jobs.spark.tpch;

import org.jspecify.annotations.NullMarked;
