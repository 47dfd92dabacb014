package io.taskprof.jobs.mapreduce;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/**
 * {@code host-outlier}: a mapper that times each step of each record. On the nodes that {@code
 * -Dslow.hosts} lists, each clock read is a system call, as it is with the clocksource hpet.
 */
public final class Job19SlowClocks extends Mapper<LongWritable, Text, Text, LongWritable> {
  private static final int STEPS = 400;
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private boolean slowClock;
  private long digest;

  @Override
  protected void setup(Context context) {
    slowClock =
        Arrays.asList(context.getConfiguration().getTrimmedStrings("slow.hosts"))
            .contains(System.getenv("NM_HOST"));
  }

  @Override
  protected void map(LongWritable offset, Text line, Context context) {
    for (int step = 0; step < STEPS; step++) {
      digest ^= slowClock ? THREADS.getCurrentThreadCpuTime() : System.nanoTime();
      for (int round = 0; round < 100; round++) {
        digest = digest * 6364136223846793005L + round;
      }
    }
  }
}
