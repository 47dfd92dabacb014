package io.taskprof.agent.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.taskprof.agent.spi.MethodHook;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class HookClassVisitorTest {
  private final List<String> calls = new ArrayList<>();

  /** Has a bridge, a handler of its own, wide parameters and a loop at its first instruction. */
  public static final class Target implements Function<String, String> {
    @Override
    public String apply(String text) {
      try {
        return "sum " + sum(0.5, Long.parseLong(text), new int[1]);
      } catch (NumberFormatException e) {
        if (text.isEmpty()) {
          throw new IllegalStateException(e);
        }
        return "caught";
      }
    }

    static double sum(double start, long count, int[] done) {
      while (done[0] < count) {
        done[0]++;
      }
      return start + done[0];
    }
  }

  @Test
  void hookReceivesArgumentsAndResultOnce() throws Exception {
    assertThat(loadHookedTarget(createHooks("apply", "sum")).apply("3")).isEqualTo("sum 3.5");
    assertThat(calls)
        .containsExactly("apply [3]", "sum [null, 3, [0]]", "sum gave null", "apply gave sum 3.5");
  }

  @Test
  void existingHandlersRunFirstAndExceptionIsRethrown() throws Exception {
    Function<String, String> target = loadHookedTarget(createHooks("apply", "apply"));
    assertThat(target.apply("x")).isEqualTo("caught");
    assertThatIllegalStateException().isThrownBy(() -> target.apply(""));
    assertThat(calls).hasSize(8).endsWith("apply threw", "apply threw");
  }

  @Test
  void hookWithoutMatchingMethodStaysInList() throws Exception {
    List<MethodHook> hooks = createHooks("apply", "absent");
    loadHookedTarget(hooks);
    assertThat(hooks).extracting(hook -> hook.methodName).containsExactly("absent");
  }

  @Test
  void hookErrorDoesNotReachCaller() throws Exception {
    MethodHook broken =
        new MethodHook(Target.class.getName(), "apply") {
          @Override
          public void onEnter(Object self, Object[] arguments) {
            throw new NoSuchFieldError("provoked");
          }
        };
    assertThat(loadHookedTarget(new ArrayList<>(List.of(broken))).apply("1")).isEqualTo("sum 1.5");
  }

  private List<MethodHook> createHooks(String... methods) {
    List<MethodHook> hooks = new ArrayList<>();
    for (String method : methods) {
      hooks.add(
          new MethodHook(Target.class.getName(), method) {
            @Override
            public void onEnter(Object self, Object[] arguments) {
              calls.add(method + " " + Arrays.deepToString(arguments));
            }

            @Override
            public void onExit(Object self, Object result, Throwable thrown) {
              calls.add(method + (thrown == null ? " gave " + result : " threw"));
            }
          });
    }
    return hooks;
  }

  @SuppressWarnings("unchecked")
  private static Function<String, String> loadHookedTarget(List<MethodHook> hooks)
      throws IOException, ReflectiveOperationException {
    try (InputStream in = Target.class.getResourceAsStream("HookClassVisitorTest$Target.class")) {
      Class<?> type = new Loader().define(HookClassVisitor.insertHooks(in.readAllBytes(), hooks));
      return (Function<String, String>) type.getConstructor().newInstance();
    }
  }

  private static final class Loader extends ClassLoader {
    Loader() {
      super(Target.class.getClassLoader());
    }

    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }
}
