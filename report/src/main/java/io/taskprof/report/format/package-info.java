/**
 * The building blocks of all output: number formats, tables of typed columns, and their text and
 * JSON forms. This package depends on no other package of the report module.
 */
package io.taskprof.report.format;
