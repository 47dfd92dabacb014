/**
 * The data that one JVM recorded. A {@link io.taskprof.profile.Profile} is the merge of the records
 * passed to a {@link io.taskprof.profile.ProfileSink}. Values are immutable, and instants are epoch
 * milliseconds.
 */
package io.taskprof.profile;
