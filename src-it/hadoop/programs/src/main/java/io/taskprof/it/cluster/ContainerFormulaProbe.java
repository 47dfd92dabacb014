package io.taskprof.it.cluster;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapTaskAttemptImpl;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.split.JobSplit;
import org.apache.hadoop.mapreduce.v2.app.job.impl.TaskAttemptImpl;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairSchedulerConfiguration;
import org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.ProcessorDescriptor;
import org.apache.tez.dag.api.Vertex;
import org.apache.tez.dag.api.records.DAGProtos.PlanTaskConfiguration;

/**
 * For each argument, a list of settings, prints the map or Tez container that the engine's classes
 * request and grant, and the container that taskprof records. It contacts no cluster.
 */
public final class ContainerFormulaProbe {
  private ContainerFormulaProbe() {}

  public static void main(String[] arguments) throws Exception {
    for (String settings : arguments) {
      JobConf conf = new JobConf();
      conf.set("yarn.nodemanager.aux-services", "mapreduce_shuffle");
      for (String setting : settings.split(" ", -1)) {
        String[] parts = setting.split("=", 2);
        conf.set(parts[0], parts[1]);
      }
      printSizes(settings, conf);
    }
  }

  @SuppressWarnings("deprecation") // Hadoop 2.7 has no Resource.getMemorySize.
  private static void printSizes(String settings, JobConf conf) throws Exception {
    Map<Object, Object> recorded = new HashMap<>();
    Class<?> contextType = Class.forName("io.taskprof.agent.spi.AgentContext");
    Object context =
        Proxy.newProxyInstance(
            contextType.getClassLoader(),
            new Class<?>[] {contextType},
            (proxy, setProperty, entry) -> recorded.put(entry[0], entry[1]));
    Resource request;
    if (settings.startsWith("tez.")) {
      request = TezVertex.createRequest(conf);
      Class<?> adapter = Class.forName("io.taskprof.hadoop.tez.TezVertexProperties");
      makeAccessible(adapter.getDeclaredMethod("recordTezContainer", Configuration.class))
          .invoke(
              makeAccessible(adapter.getDeclaredConstructor(contextType)).newInstance(context),
              conf);
    } else {
      request = createRequest(conf);
      makeAccessible(
              Class.forName("io.taskprof.hadoop.mapreduce.JobProperties")
                  .getDeclaredMethod(
                      "recordTaskContainer", contextType, JobConf.class, TaskType.class))
          .invoke(null, context, conf, TaskType.MAP);
    }
    System.out.printf(
        "%s\t%d MB, %d cores\t%s MB, %s cores%n",
        settings,
        computeGrant(request, conf).getMemory(),
        request.getVirtualCores(),
        recorded.get("reserved.memoryMb"),
        recorded.get("reserved.cores"));
  }

  /** A class of its own, because only Tez's class paths can link it. */
  private static final class TezVertex {
    static Resource createRequest(Configuration conf) {
      Vertex vertex = Vertex.create("vertex", ProcessorDescriptor.create("Processor"), 1);
      PlanTaskConfiguration task =
          DAG.create("dag")
              .addVertex(vertex)
              .createDag(conf, null, null, null, true)
              .getVertex(0)
              .getTaskConfig();
      return Resource.newInstance(task.getMemoryMb(), task.getVirtualCores());
    }
  }

  private static <T extends AccessibleObject> T makeAccessible(T member) {
    member.setAccessible(true);
    return member;
  }

  private static Resource createRequest(JobConf conf) throws ReflectiveOperationException {
    for (Field field : TaskAttemptImpl.class.getDeclaredFields()) {
      if (field.getName().equals("RESOURCE_REQUEST_CACHE")) {
        ((Map<?, ?>) makeAccessible(field).get(null)).clear();
      }
    }
    TaskAttemptImpl attempt =
        new MapTaskAttemptImpl(
            TypeConverter.toYarn(new TaskID(new JobID("1", 1), TaskType.MAP, 0)),
            0,
            null,
            null,
            0,
            JobSplit.EMPTY_TASK_SPLIT,
            conf,
            null,
            null,
            null,
            null,
            null);
    Field capability = TaskAttemptImpl.class.getDeclaredField("resourceCapability");
    return (Resource) makeAccessible(capability).get(attempt);
  }

  private static Resource computeGrant(Resource request, JobConf conf) {
    Resource maximum =
        Resource.newInstance(conf.getInt("yarn.scheduler.maximum-allocation-mb", 0), 4);
    DefaultResourceCalculator calculator = new DefaultResourceCalculator();
    if (conf.get("yarn.resourcemanager.scheduler.class").endsWith("FairScheduler")) {
      FairSchedulerConfiguration fair = new FairSchedulerConfiguration(conf);
      return calculator.normalize(
          request, fair.getMinimumAllocation(), maximum, fair.getIncrementAllocation());
    }
    Resource minimum = new CapacitySchedulerConfiguration(conf, false).getMinimumAllocation();
    return calculator.normalize(request, minimum, maximum, minimum);
  }
}
