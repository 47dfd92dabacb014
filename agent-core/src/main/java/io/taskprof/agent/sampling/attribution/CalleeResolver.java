package io.taskprof.agent.sampling.attribution;

import io.taskprof.profile.CallStack;
import java.util.HashMap;
import java.util.Map;

/**
 * Restores the frame that a dump loses at a return poll. Compiled code polls for a safepoint after
 * it has removed its frame, so a dump shows the caller, at the line of the call. If other samples
 * have shown exactly one callee at that line, the thread was in that callee.
 */
final class CalleeResolver {
  private static final int MAX_METHODS = 5_000;
  private static final String AMBIGUOUS = "";

  private final Map<String, Map<Integer, String>> calleesByMethodAndLine = new HashMap<>();

  /** Records the calls among the innermost frames of {@code stack}, which have line numbers. */
  void recordCalls(CallStack stack) {
    if (calleesByMethodAndLine.size() > MAX_METHODS) {
      calleesByMethodAndLine.clear();
    }
    for (CallStack callee = stack; callee.getCaller().line > 0; callee = callee.getCaller()) {
      CallStack caller = callee.getCaller();
      Map<Integer, String> calleesByLine =
          calleesByMethodAndLine.computeIfAbsent(caller.frame, unused -> new HashMap<>(2));
      String previousCallee = calleesByLine.putIfAbsent(caller.line, callee.frame);
      if (previousCallee != null && !previousCallee.equals(callee.frame)) {
        calleesByLine.put(caller.line, AMBIGUOUS);
      }
    }
  }

  /** Returns {@code dumpStack} with its callee, or unchanged if there is none or several. */
  CallStack restoreCallee(CallStack dumpStack) {
    Map<Integer, String> calleesByLine = calleesByMethodAndLine.get(dumpStack.frame);
    String callee = calleesByLine == null ? null : calleesByLine.get(dumpStack.line);
    return callee == null || callee.equals(AMBIGUOUS) ? dumpStack : dumpStack.push(callee);
  }
}
