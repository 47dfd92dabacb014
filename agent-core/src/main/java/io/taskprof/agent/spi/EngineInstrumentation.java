package io.taskprof.agent.spi;

import java.util.List;

/**
 * An engine's adapter: a public class with a public constructor without parameters. It is created
 * while the JVM loads the engine's first class, so neither it nor its hooks may load a class of the
 * engine before a hook runs. The verifier does so too, wherever a method passes one engine type as
 * another: keep such code in further classes.
 */
public interface EngineInstrumentation {
  List<MethodHook> createHooks(AgentContext context);
}
