/**
 * The data of the HTML pages: size-bounded selections of a report's tables, and the flame graphs
 * and time series that only a page shows. The keys are private to the pages' scripts.
 */
package io.taskprof.report.model.page;
