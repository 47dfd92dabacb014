package io.taskprof.agent.sampling.attribution;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The samples and events that a sampler recorded between two flushes, by thread. */
public final class SampleBatch {
  /** The Java thread id under which all virtual threads are merged. */
  public static final long VIRTUAL_THREADS_ID = Long.MIN_VALUE;

  /** The samples and events of one thread. */
  public static final class ThreadSamples {
    public final long javaId;

    /** 0 if the sampler does not know it. */
    public final long osId;

    public final String name;
    public final List<StackSample> samples = new ArrayList<>();
    public final List<StackEvent> events = new ArrayList<>();

    ThreadSamples(long javaId, long osId, String name) {
      this.javaId = javaId;
      this.osId = osId;
      this.name = name;
    }
  }

  /** The pauses that {@code System.gc} caused, which stop all threads. */
  public final List<StackEvent> explicitCollections = new ArrayList<>();

  private final Map<Long, ThreadSamples> threads = new LinkedHashMap<>();

  public ThreadSamples getOrAddThread(long javaId, long osId, String name) {
    return threads.computeIfAbsent(javaId, unused -> new ThreadSamples(javaId, osId, name));
  }

  public Collection<ThreadSamples> getThreads() {
    return threads.values();
  }
}
