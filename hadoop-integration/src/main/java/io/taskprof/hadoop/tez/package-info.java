/** Reports Tez's attempts. */
package io.taskprof.hadoop.tez;
