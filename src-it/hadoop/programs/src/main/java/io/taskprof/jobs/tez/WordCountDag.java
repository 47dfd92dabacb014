package io.taskprof.jobs.tez;

import java.util.StringTokenizer;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.Edge;
import org.apache.tez.dag.api.ProcessorDescriptor;
import org.apache.tez.dag.api.Vertex;
import org.apache.tez.mapreduce.input.MRInput;
import org.apache.tez.runtime.api.ProcessorContext;
import org.apache.tez.runtime.library.api.KeyValueReader;
import org.apache.tez.runtime.library.api.KeyValueWriter;
import org.apache.tez.runtime.library.api.KeyValuesReader;
import org.apache.tez.runtime.library.conf.OrderedPartitionedKVEdgeConfig;
import org.apache.tez.runtime.library.partitioner.HashPartitioner;
import org.apache.tez.runtime.library.processor.SimpleProcessor;

/** Counts words and sorts them by count, with the API that Tez 0.8 and 0.10 have in common. */
public final class WordCountDag {
  private WordCountDag() {}

  static DAG create(String name, Configuration conf, String inputPath) {
    Vertex tokenizer =
        createVertex(Tokenizer.class, /* taskCount= */ -1)
            .addDataSource(
                "Input",
                MRInput.createConfigBuilder(
                        new Configuration(conf), TextInputFormat.class, inputPath)
                    .groupSplits(false)
                    .build());
    Vertex summation = createVertex(Summation.class, 1);
    Vertex sorter = createVertex(Sorter.class, 1);
    return DAG.create(name)
        .addVertex(tokenizer)
        .addVertex(summation)
        .addVertex(sorter)
        .addEdge(createShuffleEdge(tokenizer, summation, conf))
        .addEdge(createShuffleEdge(summation, sorter, conf));
  }

  /** A {@code taskCount} of -1 gives one task for each input split. */
  private static Vertex createVertex(Class<?> processor, int taskCount) {
    return Vertex.create(
        processor.getSimpleName(), ProcessorDescriptor.create(processor.getName()), taskCount);
  }

  private static Edge createShuffleEdge(Vertex source, Vertex target, Configuration conf) {
    return Edge.create(
        source,
        target,
        OrderedPartitionedKVEdgeConfig.newBuilder(
                Text.class.getName(), Text.class.getName(), HashPartitioner.class.getName())
            .setFromConfiguration(conf)
            .build()
            .createDefaultEdgeProperty());
  }

  /** Writes each word as a key. */
  public static class Tokenizer extends SimpleProcessor {
    public Tokenizer(ProcessorContext context) {
      super(context);
    }

    @Override
    public void run() throws Exception {
      KeyValueReader lines = (KeyValueReader) getInputs().get("Input").getReader();
      KeyValueWriter out = (KeyValueWriter) getOutputs().get("Summation").getWriter();
      while (lines.next()) {
        StringTokenizer words = new StringTokenizer(lines.getCurrentValue().toString());
        while (words.hasMoreTokens()) {
          out.write(new Text(words.nextToken()), new Text());
        }
      }
    }
  }

  /** Writes each word under its zero-padded count. */
  public static class Summation extends SimpleProcessor {
    public Summation(ProcessorContext context) {
      super(context);
    }

    @Override
    public void run() throws Exception {
      KeyValuesReader words = (KeyValuesReader) getInputs().get("Tokenizer").getReader();
      KeyValueWriter out = (KeyValueWriter) getOutputs().get("Sorter").getWriter();
      while (words.next()) {
        long count = StreamSupport.stream(words.getCurrentValues().spliterator(), false).count();
        out.write(new Text(String.format("%09d", count)), words.getCurrentKey());
      }
    }
  }

  /** Prints the distinct counts in ascending order. */
  public static class Sorter extends SimpleProcessor {
    public Sorter(ProcessorContext context) {
      super(context);
    }

    @Override
    public void run() throws Exception {
      KeyValuesReader counts = (KeyValuesReader) getInputs().get("Summation").getReader();
      while (counts.next()) {
        System.out.println(counts.getCurrentKey());
      }
    }
  }
}
