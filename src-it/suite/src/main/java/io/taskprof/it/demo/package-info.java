/** The main classes that {@code ./demo} runs. */
package io.taskprof.it.demo;
