package io.taskprof.it.tpch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The benchmark's metric, on stacks whose fractions are known. */
class InclusiveFractionsIT {
  private static final String GENERATED = "org.apache.spark.GeneratedClass$Stage1.agg_doConsume";

  @Test
  void differenceCoversMethodsAboveMinFractionInEitherProfile() {
    InclusiveFractions fractions = new InclusiveFractions();
    fractions.addStack(List.of("A.run", "A.sort", "A.sort"), 700);
    fractions.addStack(List.of("A.run", GENERATED), 290);
    fractions.addStack(List.of("A.run", "A.rare"), 10);
    InclusiveFractions reference = new InclusiveFractions();
    reference.addStack(List.of("A.run", "A$$Lambda.0x0123.apply", "A.sort"), 5);
    reference.addStack(List.of("A.run", GENERATED + "_0$"), 4);
    reference.addStack(List.of("A.run", "A.copy"), 1);

    InclusiveFractions.Difference difference = fractions.compareWith(reference).orElseThrow();

    assertThat(difference.worstMethod()).isEqualTo("A.sort");
    assertThat(difference.max()).isCloseTo(0.2, within(1e-9));
    // A.run, A.sort, the generated method and A.copy.
    assertThat(difference.mean()).isCloseTo((0 + 0.2 + 0.11 + 0.1) / 4, within(1e-9));
    assertThat(fractions.compareWith(new InclusiveFractions())).isEmpty();
  }
}
