/** Uploads profiles to remote storage on background threads. */
package io.taskprof.agent.upload;
