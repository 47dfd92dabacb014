/** Orders JFR's shutdown hook after the final flush, and detects why the JVM exits. */
package io.taskprof.agent.jvm.shutdown;
