package io.taskprof.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.agent.engine.EngineTransformer;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.MethodHook;
import io.taskprof.agent.support.AgentOptions;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Fails if the adapter's name, or a class or method name in a required hook, is stale. */
class SparkInstrumentationTest {
  private static final ClassLoader LOADER = EngineTransformer.class.getClassLoader();
  private static final AgentContext CONTEXT =
      (AgentContext)
          Proxy.newProxyInstance(
              LOADER,
              new Class<?>[] {AgentContext.class},
              (_, method, _) ->
                  method.getReturnType() == AgentOptions.class ? AgentOptions.DEFAULTS : null);

  static List<String> listHookedClasses() {
    return new SparkInstrumentation()
        .createHooks(CONTEXT).stream()
            .filter(MethodHook::isRequired)
            .map(hook -> hook.className)
            .toList();
  }

  @ParameterizedTest
  @MethodSource("listHookedClasses")
  void transformerInsertsAllRequiredHooks(String className) throws IOException {
    EngineTransformer transformer = new EngineTransformer(CONTEXT);
    try (InputStream in = LOADER.getResourceAsStream(className + ".class")) {
      assertThat(transformer.transform(LOADER, className, null, null, in.readAllBytes()))
          .isNotNull();
    }
    assertThat(transformer.isEngineSupported()).isTrue();
  }
}
