/** Rules for problems in a host's kernel, hardware or load, and for differences between hosts. */
package io.taskprof.report.rules.host;
