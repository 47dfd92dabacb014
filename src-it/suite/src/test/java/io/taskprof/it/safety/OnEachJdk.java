package io.taskprof.it.safety;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A test whose parameter is a JDK version. Its JVM mostly sleeps, so it runs concurrently with the
 * other tests of its class.
 */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "JDK {0}")
@ValueSource(ints = {8, 17, 25})
@Execution(ExecutionMode.CONCURRENT)
@interface OnEachJdk {}
