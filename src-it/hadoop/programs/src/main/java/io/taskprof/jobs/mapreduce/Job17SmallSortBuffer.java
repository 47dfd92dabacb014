package io.taskprof.jobs.mapreduce;

import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ToolRunner;

/**
 * {@code spill}: a word count. With {@code -Dsick=true} a map's output is many times its sort
 * buffer, and the spill files are merged two at a time.
 */
public final class Job17SmallSortBuffer extends WordCount {
  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Job17SmallSortBuffer(), args));
  }

  @Override
  public int run(String[] args) throws Exception {
    getConf().setInt(MRJobConfig.IO_SORT_MB, getConf().getBoolean("sick", false) ? 4 : 128);
    getConf().setInt(MRJobConfig.IO_SORT_FACTOR, 2);
    return super.run(args);
  }
}
