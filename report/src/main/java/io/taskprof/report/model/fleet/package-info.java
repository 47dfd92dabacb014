/**
 * Aggregates many jobs: reserved and used capacity, idle resources by owner, recurring host
 * outliers, and trends of recurring jobs. Each profile is reduced to a few hundred bytes as it is
 * read.
 */
package io.taskprof.report.model.fleet;
