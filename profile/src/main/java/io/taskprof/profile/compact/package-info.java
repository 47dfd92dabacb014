/** Reduces profiles to size limits while keeping their totals exact. */
package io.taskprof.profile.compact;
