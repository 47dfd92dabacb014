/** Bytecode patches that hide the side effects of the agent and of JFR from the task. */
package io.taskprof.agent.jvm.patch;
