package io.taskprof.agent.hprof;

/**
 * Weights one thread's allocation events. JFR reports only the objects that did not fit the
 * thread's TLAB. The first object that crosses the end of a TLAB is an unbiased sample of the bytes
 * in it, whether it is then allocated in a new TLAB or outside. That object therefore gets the
 * TLAB's weight.
 */
final class TlabSampleWeigher {
  /** The bytes of the current TLAB that are not yet attributed to a sample. */
  private long unattributedBytes;

  /** Returns the weight in bytes of an object that was allocated in a new TLAB. */
  long weighInNewTlab(long objectBytes, long tlabBytes) {
    long bytes = objectBytes + unattributedBytes;
    unattributedBytes = Math.max(0, tlabBytes - objectBytes);
    return bytes;
  }

  /** Returns the weight in bytes of an object that was allocated outside the TLAB. */
  long weighOutsideTlab(long objectBytes) {
    // On average objectBytes / 2 of the TLAB are still free, which smaller objects will fill.
    long attributedBytes =
        objectBytes < unattributedBytes ? unattributedBytes - objectBytes / 2 : 0;
    unattributedBytes -= attributedBytes;
    return objectBytes + attributedBytes;
  }
}
