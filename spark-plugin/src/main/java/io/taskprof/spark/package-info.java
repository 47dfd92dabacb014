/**
 * Reports Spark's attempts, through the agent's hooks or as a Spark plugin, and writes the job's
 * report in the driver.
 *
 * <p>One build supports Spark 2.4 to 4 and Scala 2.11 to 2.13. So no call names a Scala collection
 * class, and a class that implements a Scala trait implements all of its methods.
 */
package io.taskprof.spark;
