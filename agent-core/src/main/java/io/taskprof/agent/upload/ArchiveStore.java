package io.taskprof.agent.upload;

import java.io.IOException;

/** The store that the option {@code copy} names. */
public interface ArchiveStore extends ProfileStore {
  /** Replaces an application's summary. May be called on any thread. */
  void putSummary(String applicationId, byte[] profiles) throws IOException;
}
