/** Runs the example jobs, simulates misconfigured hosts, and measures the findings' remedies. */
package io.taskprof.it.findings;
