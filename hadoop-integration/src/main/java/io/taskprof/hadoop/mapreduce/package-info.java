/** Reports MapReduce's attempts, and writes the job's report in its application master. */
package io.taskprof.hadoop.mapreduce;
