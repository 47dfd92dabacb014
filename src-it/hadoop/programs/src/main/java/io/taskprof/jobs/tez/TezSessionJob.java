package io.taskprof.jobs.tez;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.tez.client.TezClient;
import org.apache.tez.common.TezUtils;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.ProcessorDescriptor;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.dag.api.Vertex;
import org.apache.tez.dag.api.client.DAGStatus;
import org.apache.tez.runtime.api.ProcessorContext;
import org.apache.tez.runtime.library.processor.SimpleProcessor;

/**
 * {@code TezSessionJob [generic options] INPUT} runs four DAGs in one session: a word count twice,
 * so that vertex names repeat, a query whose first attempt fails, and a DAG with a secret in each
 * of its names.
 */
public class TezSessionJob extends Configured implements Tool {
  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new TezSessionJob(), args));
  }

  @Override
  public int run(String[] args) throws Exception {
    TezConfiguration conf = new TezConfiguration(getConf());
    TezClient session = TezClient.create("word counts", conf, true);
    session.start();
    try {
      DAG[] dags = {
        WordCountDag.create("first", conf, args[0]),
        WordCountDag.create("second", conf, args[0]),
        createQueryDag(),
        createDagWithSecrets()
      };
      for (DAG dag : dags) {
        DAGStatus status = session.submitDAG(dag).waitForCompletion();
        if (status.getState() != DAGStatus.State.SUCCEEDED) {
          throw new IOException(status.toString());
        }
      }
      return 0;
    } finally {
      session.stop();
    }
  }

  /** Like Hive, names the DAG after its SQL and puts a configuration in the processor's payload. */
  private static DAG createQueryDag() throws IOException {
    Configuration payload = new Configuration(false);
    payload.set("hive.query.id", "query_42");
    ProcessorDescriptor processor =
        ProcessorDescriptor.create(FailOnceProcessor.class.getName())
            .setUserPayload(TezUtils.createUserPayloadFromConf(payload));
    return DAG.create("select 'canary'").addVertex(Vertex.create("Map 1", processor, 1));
  }

  private static DAG createDagWithSecrets() throws IOException {
    Configuration payload = new Configuration(false);
    payload.set("hive.query.id", "select 'canary'");
    ProcessorDescriptor processor =
        ProcessorDescriptor.create(EmptyProcessor.class.getName())
            .setUserPayload(TezUtils.createUserPayloadFromConf(payload));
    return DAG.create("canary").addVertex(Vertex.create("jdbc:x://u:canary@db", processor, 1));
  }

  /** Succeeds immediately. */
  public static class EmptyProcessor extends SimpleProcessor {
    public EmptyProcessor(ProcessorContext context) {
      super(context);
    }

    @Override
    public void run() {}
  }

  /** Throws in the first attempt, and then halts the container's JVM during its shutdown. */
  public static class FailOnceProcessor extends SimpleProcessor {
    public FailOnceProcessor(ProcessorContext context) {
      super(context);
    }

    @Override
    public void run() {
      if (getContext().getTaskAttemptNumber() == 0) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(137)));
        throw new IllegalStateException("password=canary");
      }
    }
  }
}
