package io.taskprof.jobs.sick;

/** {@code interpreted-hot-method}: has its hot loop in a method that is too large to compile. */
public final class Job22HugeMethod {
  private static final int ROUNDS = 1_000_000;
  private static long cleanupCount;

  private Job22HugeMethod() {}

  public static void main(String[] arguments) throws Exception {
    boolean sick = Example.isSick(arguments);
    Example.repeat(2, () -> transform(sick));
  }

  /** javac emits each finally block twice, so this method has more than 8,000 bytes of bytecode. */
  private static void transform(boolean sick) {
    long value = cleanupCount | 1;
    if (sick) {
      for (int i = 0; i < ROUNDS; i++) {
        value ^= value << 13;
        value ^= value >>> 7;
        value ^= value << 17;
      }
    } else {
      // The same loop, in a method of its own.
      value = Example.compute(value, ROUNDS);
    }
    Example.sink = value;
    try {
      cleanupCount++;
    } finally {
      try {
        cleanupCount++;
      } finally {
        try {
          cleanupCount++;
        } finally {
          try {
            cleanupCount++;
          } finally {
            try {
              cleanupCount++;
            } finally {
              try {
                cleanupCount++;
              } finally {
                try {
                  cleanupCount++;
                } finally {
                  try {
                    cleanupCount++;
                  } finally {
                    try {
                      cleanupCount++;
                    } finally {
                      cleanupCount++;
                    }
                  }
                }
              }
            }
          }
        }
      }
    }
  }
}
