/**
 * Numbered example jobs, each of which triggers one finding. The argument {@code sick} runs the
 * version with the defect, and {@code healthy} the version with the finding's remedy. See
 * docs/findings.md.
 */
package io.taskprof.jobs.sick;
