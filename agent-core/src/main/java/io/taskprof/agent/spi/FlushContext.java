package io.taskprof.agent.spi;

import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileSink;
import java.util.List;

/**
 * The recording in progress, as a {@link RecorderListener} sees it during a snapshot or a flush.
 * Confined to the recorder thread.
 */
public interface FlushContext {
  /** Returns the sink that adds records to the profile. */
  ProfileSink getSink();

  /** Builds the profile from all records so far. */
  Profile getProfile();

  /** Returns the kernel's ids of the live task threads. */
  List<Long> getTaskThreadIds();

  /** Starts stack sampling at the next snapshot, overriding {@code level} and {@code delay}. */
  void startSampling();

  /** Dumps JFR's data now, passes it to the event consumers and records the stacks. */
  void flushStacks();
}
