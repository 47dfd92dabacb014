package io.taskprof.agent.upload;

import io.taskprof.profile.Profile;

/**
 * A remote destination for this JVM's profile. Only a {@link ProfileUploader}'s thread calls it.
 */
public interface ProfileStore {
  /** Called once, before {@link #put}. Returns false to disable uploads. */
  default boolean open() throws Exception {
    return true;
  }

  /** Replaces the previously uploaded profile. */
  void put(Profile profile) throws Exception;
}
