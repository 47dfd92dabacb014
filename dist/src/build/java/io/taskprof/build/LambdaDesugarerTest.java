package io.taskprof.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

class LambdaDesugarerTest {
  /** Uses each kind of method handle, capture and conversion. */
  public static final class Sample implements Supplier<List<Object>> {
    private int offset = 1;

    @Override
    public List<Object> get() {
      long base = 40L + offset++;
      LongSupplier capturing = () -> base + offset;
      BinaryOperator<Long> boxing = Long::sum;
      ToDoubleFunction<String> widening = String::length;
      Function<Character, Long> characterWidening = Long::valueOf;
      Function<String, Integer> generic = Map.of("key", 7)::get;
      ToLongFunction<String> genericUnboxing = generic::apply;
      Function<String, StringBuilder> constructor = StringBuilder::new;
      IntFunction<int[]> arrayConstructor = int[]::new;
      Function<List<Object>, Object> interfaceCall = Collection::size;
      List<Object> results = new ArrayList<>();
      Consumer<Object> discardingResult = results::add;
      discardingResult.accept(capturing.getAsLong());
      results.add(boxing.apply(2L, 3L));
      results.add(widening.applyAsDouble("four"));
      results.add(characterWidening.apply('A'));
      results.add(genericUnboxing.applyAsLong("key"));
      results.add(constructor.apply("abc").reverse().toString());
      results.add(arrayConstructor.apply(6).length);
      results.add(interfaceCall.apply(results));
      return results;
    }
  }

  @Test
  void desugaredLambdasReturnTheSameResults() throws Exception {
    Map<String, byte[]> classes = LambdaDesugarer.desugar(readClassFile("$Sample"));
    assertThat(classes).hasSize(11);
    assertThat(classes.values())
        .noneMatch(bytes -> new String(bytes, ISO_8859_1).contains("LambdaMetafactory"));

    ClassLoader loader =
        new ClassLoader(null) {
          @Override
          protected Class<?> findClass(String name) {
            byte[] bytes = classes.get(name.replace('.', '/'));
            return defineClass(name, bytes, 0, bytes.length);
          }
        };
    Object sample = loader.loadClass(Sample.class.getName()).getConstructor().newInstance();
    assertThat(((Supplier<?>) sample).get())
        .isEqualTo(List.of(43L, 5L, 4.0, 65L, 7L, "cba", 6, 7))
        .isEqualTo(new Sample().get());
  }

  private static byte[] readClassFile(String suffix) throws IOException {
    String name = LambdaDesugarerTest.class.getSimpleName() + suffix + ".class";
    try (InputStream in = LambdaDesugarerTest.class.getResourceAsStream(name)) {
      return in.readAllBytes();
    }
  }
}
