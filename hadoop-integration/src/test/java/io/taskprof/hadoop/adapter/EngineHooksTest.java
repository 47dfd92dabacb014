package io.taskprof.hadoop.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.agent.engine.EngineTransformer;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.MethodHook;
import io.taskprof.hadoop.mapreduce.MapReduceInstrumentation;
import io.taskprof.hadoop.tez.TezInstrumentation;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Fails if an adapter's name, or a class or method name in a required hook, is stale. */
class EngineHooksTest {
  static List<String> listHookedClasses() {
    AgentContext context = new FakeAgentContext("Main");
    List<MethodHook> hooks = new ArrayList<>(new MapReduceInstrumentation().createHooks(context));
    hooks.addAll(new TezInstrumentation().createHooks(context));
    return hooks.stream()
        .filter(MethodHook::isRequired)
        .map(hook -> hook.className)
        .distinct()
        .toList();
  }

  @ParameterizedTest
  @MethodSource("listHookedClasses")
  void transformerInsertsAllRequiredHooks(String className) throws IOException {
    EngineTransformer transformer = new EngineTransformer(new FakeAgentContext("Main"));
    ClassLoader loader = EngineTransformer.class.getClassLoader();
    try (InputStream in = loader.getResourceAsStream(className + ".class")) {
      assertThat(transformer.transform(loader, className, null, null, in.readAllBytes()))
          .isNotNull();
    }
    assertThat(transformer.isEngineSupported()).isTrue();
  }
}
