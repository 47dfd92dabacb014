package io.taskprof.agent.hprof;

import io.taskprof.agent.instrument.AllocationCounters;
import io.taskprof.agent.jfr.parser.JfrChunk;
import io.taskprof.agent.jfr.parser.JfrRecord;
import io.taskprof.agent.spi.JfrEventConsumer;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.profile.CallStack;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Updates the allocation sites from JFR events. It uses the TLAB events on every JDK: the throttled
 * event of newer JDKs has no object size, and can miss an array of 100 MB.
 */
final class AllocationEventConsumer implements JfrEventConsumer {
  private static final String NEW_TLAB_EVENT = "jdk.ObjectAllocationInNewTLAB";
  private static final String OUTSIDE_TLAB_EVENT = "jdk.ObjectAllocationOutsideTLAB";
  private static final String OLD_OBJECT_EVENT = "jdk.OldObjectSample";

  /** Enough frames to reach the application's code from within the JDK's collections. */
  private static final int MIN_FRAMES = 8;

  private static final int MAX_THREADS = 4_096;

  /** An object that JFR tracks, and that no GC has freed yet. */
  private static final class OldObject {
    final CallStack stack;
    final long allocationTicks;
    final long arrayBytes;

    OldObject(CallStack stack, long allocationTicks, long arrayBytes) {
      this.stack = stack;
      this.allocationTicks = allocationTicks;
      this.arrayBytes = arrayBytes;
    }
  }

  private final AllocationSiteTable table;
  private final int lineNumberDepth;
  private final Map<Long, TlabSampleWeigher> weighersByThread = new HashMap<>();
  private final List<OldObject> oldObjects = new ArrayList<>();
  private long oldObjectEventTicks;
  private long lastGcTicks;
  private long eventCount;

  AllocationEventConsumer(AllocationSiteTable table, int depth) {
    this.table = table;
    this.lineNumberDepth = Math.max(4, depth);
  }

  @Override
  public Map<String, String> getSettings() {
    Map<String, String> settings = new HashMap<>();
    for (String event : new String[] {NEW_TLAB_EVENT, OUTSIDE_TLAB_EVENT, OLD_OBJECT_EVENT}) {
      settings.put(event + "#enabled", "true");
      settings.put(event + "#stackTrace", "true");
    }
    // Otherwise each dump would pause the JVM to search for paths from the GC roots.
    settings.put(OLD_OBJECT_EVENT + "#cutoff", "0 ns");
    return settings;
  }

  @Override
  public void onEvent(JfrChunk chunk, JfrRecord event) {
    switch (event.getTypeName()) {
      case NEW_TLAB_EVENT:
      case OUTSIDE_TLAB_EVENT:
        addAllocation(chunk, event);
        break;
      case OLD_OBJECT_EVENT:
        addOldObject(chunk, event);
        break;
      case "jdk.GarbageCollection":
        lastGcTicks = Math.max(lastGcTicks, event.getLong("startTime"));
        break;
      default:
        break;
    }
  }

  long getEventCount() {
    return eventCount;
  }

  private void addAllocation(JfrChunk chunk, JfrRecord event) {
    eventCount++;
    JfrRecord thread = event.getRecord("eventThread");
    long objectBytes = event.getLong("allocationSize");
    // JDK 17 may omit a thread that has exited, but its constant pool key still identifies it.
    if (objectBytes <= 0
        || (thread != null && thread.getText("javaName").startsWith(ProfilerThread.NAME_PREFIX))) {
      return;
    }
    TlabSampleWeigher weigher = getWeigher(event.getLong("eventThread"));
    long bytes =
        event.getTypeName().equals(NEW_TLAB_EVENT)
            ? weigher.weighInNewTlab(objectBytes, event.getLong("tlabSize"))
            : weigher.weighOutsideTlab(objectBytes);
    table
        .getOrCreate(getSiteStack(chunk, event, event, "objectClass"))
        .addSample(objectBytes, (double) bytes);
    table.compactIfFull();
  }

  private TlabSampleWeigher getWeigher(long threadKey) {
    if (weighersByThread.size() == MAX_THREADS && !weighersByThread.containsKey(threadKey)) {
      weighersByThread.clear();
    }
    return weighersByThread.computeIfAbsent(threadKey, key -> new TlabSampleWeigher());
  }

  /** Each JFR dump lists all tracked objects again, with the same start time. */
  private void addOldObject(JfrChunk chunk, JfrRecord event) {
    if (event.getLong("startTime") != oldObjectEventTicks) {
      oldObjectEventTicks = event.getLong("startTime");
      oldObjects.clear();
    }
    JfrRecord object = event.getRecord("object");
    if (object != null) {
      CallStack stack = getSiteStack(chunk, event, object, "type");
      long bytes =
          AllocationCounters.computeArrayBytes(stack.frame, event.getLong("arrayElements"));
      oldObjects.add(new OldObject(stack, event.getLong("allocationTime"), bytes));
    }
  }

  private CallStack getSiteStack(
      JfrChunk chunk, JfrRecord event, JfrRecord object, String classField) {
    CallStack stack =
        chunk
            .stacks
            .getStack(event, lineNumberDepth)
            .truncateToInnermost(Math.max(MIN_FRAMES, lineNumberDepth));
    return chunk.stacks.pushClass(stack, object, classField);
  }

  /** Sets the survivor statistics of all sites from the latest JFR dump. */
  void markSurvivors() {
    for (AllocationSiteStats site : table.getSites()) {
      site.survivorCount = 0;
      site.survivingArrayBytes = 0;
      site.uncollectedArrayBytes = 0;
    }
    for (OldObject object : oldObjects) {
      AllocationSiteStats site = table.find(object.stack);
      long largeBytes =
          object.arrayBytes < AllocationSiteTable.LARGE_ARRAY_BYTES ? 0 : object.arrayBytes;
      if (site != null) {
        site.uncollectedArrayBytes = Math.max(site.uncollectedArrayBytes, largeBytes);
        if (object.allocationTicks < lastGcTicks) {
          site.survivorCount++;
          site.survivingArrayBytes += largeBytes;
        }
      }
    }
  }
}
