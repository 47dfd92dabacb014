/**
 * The rule API and the engine that evaluates rules. Each rule is a pure function from a job's
 * analysis to at most one finding. docs/findings.md explains every finding id.
 */
package io.taskprof.report.rules;
