package io.taskprof.profile;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one instance of each stack and frame name. Thread-safe. Looking up an existing stack takes
 * no lock and allocates nothing.
 */
@SuppressWarnings("ReferenceEquality") // Interned stacks are compared by identity.
public final class StackInterner {
  /** The heap size of a {@link CallStack} and its slots in {@link #table}. */
  private static final int NODE_BYTES = 44;

  /** The heap size of a string without its characters, plus its entry in {@link #frames}. */
  private static final int FRAME_BYTES = 80;

  private final Map<String, String> frames = new HashMap<>();

  /** Open addressing, at most half full. Stacks are immutable, so a reader at worst misses one. */
  private volatile @Nullable CallStack[] table = new CallStack[64];

  private int size;
  private long frameBytes;

  /**
   * Returns the interned {@code caller.push(frame, line)}. {@code caller} must be interned here.
   */
  public CallStack push(CallStack caller, String frame, int line) {
    @Nullable CallStack[] slots = table;
    int hash = CallStack.computeHash(caller, frame, line);
    CallStack existing;
    for (int slot = getFirstSlot(hash, slots);
        (existing = slots[slot]) != null;
        slot = (slot + 1) & (slots.length - 1)) {
      if (existing.hashCode() == hash
          && existing.getCaller() == caller
          && existing.line == line
          && existing.frame.equals(frame)) {
        return existing;
      }
    }
    return add(caller.push(frame, line));
  }

  /** Returns the interned instance, which may be {@code stack} itself or share its callers. */
  public CallStack intern(CallStack stack) {
    CallStack interned = find(stack);
    return interned != null ? interned : addWithCallers(stack);
  }

  /** Returns the number of distinct stacks, including the callers of each. */
  public synchronized int size() {
    return size;
  }

  /** Returns the estimated heap size, including the stacks and frame names. */
  public synchronized long estimateBytes() {
    return (long) NODE_BYTES * size + frameBytes;
  }

  private CallStack addWithCallers(CallStack stack) {
    Deque<CallStack> missing = new ArrayDeque<>();
    CallStack interned = null;
    for (CallStack node = stack; interned == null; interned = find(node)) {
      missing.push(node);
      node = node.getCaller();
    }
    for (CallStack next : missing) {
      // Reuses the instance if its caller is already the interned one.
      interned = add(next.getCaller() == interned ? next : interned.push(next.frame, next.line));
    }
    return interned;
  }

  private @Nullable CallStack find(CallStack stack) {
    if (stack.isEmpty()) {
      return stack;
    }
    @Nullable CallStack[] slots = table;
    int slot = getFirstSlot(stack.hashCode(), slots);
    CallStack existing;
    while ((existing = slots[slot]) != null && existing != stack && !existing.equals(stack)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return existing;
  }

  private synchronized CallStack add(CallStack stack) {
    CallStack existing = find(stack);
    if (existing != null) {
      return existing;
    }
    if (2 * ++size > table.length) {
      @Nullable CallStack[] larger = new CallStack[2 * table.length];
      for (CallStack each : table) {
        if (each != null) {
          insert(each, larger);
        }
      }
      table = larger;
    }
    String frame = frames.putIfAbsent(stack.frame, stack.frame);
    if (frame == null) {
      frameBytes += FRAME_BYTES + stack.frame.length();
    }
    CallStack interned =
        frame == null || frame == stack.frame ? stack : stack.getCaller().push(frame, stack.line);
    insert(interned, table);
    return interned;
  }

  private static void insert(CallStack stack, @Nullable CallStack[] slots) {
    int slot = getFirstSlot(stack.hashCode(), slots);
    while (slots[slot] != null) {
      slot = (slot + 1) & (slots.length - 1);
    }
    slots[slot] = stack;
  }

  private static int getFirstSlot(int hash, @Nullable CallStack[] slots) {
    return (hash * 0x9E3779B1) >>> Integer.numberOfLeadingZeros(slots.length - 1);
  }
}
