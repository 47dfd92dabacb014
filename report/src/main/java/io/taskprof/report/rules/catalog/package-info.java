/** The list of all rules, and the entry points that evaluate them. */
package io.taskprof.report.rules.catalog;
