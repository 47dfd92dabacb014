package io.taskprof.profile;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable linked list of frames, innermost first, so that stacks share their callers. A frame
 * is {@code pkg.Class.method}, or a label in square brackets. In allocation and lock stacks, the
 * innermost frame is the class of the object.
 */
public final class CallStack {
  public static final CallStack EMPTY = new CallStack(null, "", 0);

  /** The {@link #line} of a native method. */
  public static final int NATIVE_LINE = -1;

  /** Labels the sum of the allocation sites that exceed the limit on their number. */
  public static final String PRUNED = "[pruned]";

  /** Labels measured time for which there is no stack. */
  public static final String UNSAMPLED = "[unsampled]";

  /** Labels the root of a stack that exceeded the maximum recorded depth. */
  public static final String TRUNCATED = "[truncated]";

  public final String frame;

  /** The line number, or 0 if unknown. It is recorded only for the innermost frames. */
  public final int line;

  public final int depth;
  private final @Nullable CallStack caller;
  private final int hash;

  private CallStack(@Nullable CallStack caller, String frame, int line) {
    this.caller = caller;
    this.frame = frame;
    this.line = line;
    this.depth = caller == null ? 0 : caller.depth + 1;
    this.hash = caller == null ? 1 : computeHash(caller, frame, line);
  }

  static int computeHash(CallStack caller, String frame, int line) {
    return (caller.hash * 0x9E3779B1 + frame.hashCode()) * 31 + line;
  }

  public static CallStack of(String... rootFirst) {
    CallStack stack = EMPTY;
    for (String frame : rootFirst) {
      stack = stack.push(frame);
    }
    return stack;
  }

  public CallStack push(String frame) {
    return push(frame, 0);
  }

  public CallStack push(String frame, int line) {
    return new CallStack(this, frame, line);
  }

  public boolean isEmpty() {
    return depth == 0;
  }

  /** Returns this stack without its innermost frame. The empty stack returns itself. */
  public CallStack getCaller() {
    return caller == null ? this : caller;
  }

  /** Returns a stack of at most {@code frameCount} frames, without the outermost ones. */
  public CallStack truncateToInnermost(int frameCount) {
    if (depth <= frameCount) {
      return this;
    }
    return frameCount == 0
        ? EMPTY
        : getCaller().truncateToInnermost(frameCount - 1).push(frame, line);
  }

  /** Returns this stack up to its innermost frame that starts with a prefix, or the empty stack. */
  public CallStack findInnermost(String... prefixes) {
    CallStack node = this;
    while (!node.isEmpty() && !FrameNames.startsWithAny(node.frame, prefixes)) {
      node = node.getCaller();
    }
    return node;
  }

  /** Returns whether some frame starts with one of {@code prefixes}. */
  public boolean hasFrame(String... prefixes) {
    return !findInnermost(prefixes).isEmpty();
  }

  /** Returns the frames, root first. */
  public List<String> getFrames() {
    String[] frames = new String[depth];
    for (CallStack node = this; !node.isEmpty(); node = node.getCaller()) {
      frames[node.depth - 1] = node.frame;
    }
    return Arrays.asList(frames);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A shared root ends the comparison early.
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof CallStack)) {
      return false;
    }
    for (CallStack a = this, b = (CallStack) other; a != b; a = a.getCaller(), b = b.getCaller()) {
      if (a.hash != b.hash || a.depth != b.depth || a.line != b.line || !a.frame.equals(b.frame)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return String.join(";", getFrames());
  }
}
