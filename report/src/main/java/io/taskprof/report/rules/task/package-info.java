/** Rules for problems in the tasks' code, input and settings. */
package io.taskprof.report.rules.task;
