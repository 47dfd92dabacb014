/** Named stack queries, the collapsed stack format, and call trees. */
package io.taskprof.report.stacks;
