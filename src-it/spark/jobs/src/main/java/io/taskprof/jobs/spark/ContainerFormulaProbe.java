package io.taskprof.jobs.spark;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.spark.SparkConf;
import org.apache.spark.package$;
import org.apache.spark.rpc.RpcAddress;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcTimeout;
import org.apache.spark.util.SystemClock;
import scala.Option;
import scala.concurrent.Future;
import scala.reflect.ClassTag;

/**
 * For each argument, a list of settings, prints the memory that Spark's own classes request and the
 * memory that taskprof computes. It contacts no cluster. The classes are internal and differ
 * between releases, so their parameters are matched by type.
 */
public final class ContainerFormulaProbe {
  private static final String SPARK = "org.apache.spark.";

  private final SparkConf conf = new SparkConf(false);

  /** The candidates for parameters. A parameter without one is null or 0. */
  private final List<Object> values = new ArrayList<>();

  private ContainerFormulaProbe(String master, String settings) throws Exception {
    conf.setMaster(master)
        .set("spark.submit.deployMode", "cluster")
        .set("spark.driver.host", "localhost")
        .set("spark.kubernetes.container.image", "image")
        .set("spark.kubernetes.executor.podNamePrefix", "job");
    for (String setting : settings.split(" ", -1)) {
      String[] parts = setting.split("=", 2);
      conf.set("spark." + parts[0], parts[1]);
    }
    values.addAll(
        Arrays.asList(conf, "1", Option.empty(), new SystemClock(), new StubDriver(conf)));
    values.add(new YarnConfiguration());
    values.add(construct(SPARK + "SecurityManager"));
    if (!package$.MODULE$.SPARK_VERSION().startsWith("2.")) {
      Object profiles = getCompanion("resource.ResourceProfile");
      call(profiles, "clearDefaultProfile");
      values.add(call(profiles, "getOrCreateDefaultProfile"));
    }
  }

  /** Answers the allocator's only question, which is for the last executor id. */
  private static final class StubDriver extends RpcEndpointRef {
    private static final long serialVersionUID = 1;

    StubDriver(SparkConf conf) {
      super(conf);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T askSync(Object message, ClassTag<T> type) {
      return (T) Integer.valueOf(0);
    }

    @Override
    public <T> Future<T> ask(Object message, RpcTimeout timeout, ClassTag<T> type) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void send(Object message) {
      throw new UnsupportedOperationException();
    }

    @Override
    public RpcAddress address() {
      throw new UnsupportedOperationException();
    }

    @Override
    public String name() {
      return "driver";
    }
  }

  public static void main(String[] arguments) throws Exception {
    for (String settings : arguments) {
      ContainerFormulaProbe yarn = new ContainerFormulaProbe("yarn", settings);
      yarn.print("YARN executor", settings, yarn.getYarnExecutorMb(), true);
      yarn.print("YARN driver", settings, yarn.getYarnDriverMb(), false);
      ContainerFormulaProbe kubernetes = new ContainerFormulaProbe("k8s://localhost", settings);
      kubernetes.print("Kubernetes executor", settings, kubernetes.getExecutorPodMb(), true);
    }
  }

  private void print(String container, String settings, long sparkMb, boolean isExecutor)
      throws Exception {
    Constructor<?> constructor =
        Class.forName("io.taskprof.spark.SparkResourceRequest")
            .getDeclaredConstructor(SparkConf.class, String.class);
    constructor.setAccessible(true);
    Object request = constructor.newInstance(conf, package$.MODULE$.SPARK_VERSION());
    Method compute = request.getClass().getDeclaredMethod("computeMemoryMb", boolean.class);
    compute.setAccessible(true);
    System.out.printf(
        "%s with %s\t%d\t%s%n", container, settings, sparkMb, compute.invoke(request, isExecutor));
  }

  private long getYarnExecutorMb() throws Exception {
    Object allocator = construct(SPARK + "deploy.yarn.YarnAllocator");
    Object resource =
        package$.MODULE$.SPARK_VERSION().startsWith("2.")
            ? call(allocator, "resource")
            : ((Map<?, ?>) call(allocator, "rpIdToYarnResource")).get(0);
    return (Integer) call(resource, "getMemory");
  }

  private long getYarnDriverMb() throws Exception {
    Object client = construct(SPARK + "deploy.yarn.Client");
    long totalMb = 0;
    for (Field field : client.getClass().getDeclaredFields()) {
      if (field.getName().matches("(.*\\$)?amMemory(Overhead)?")) {
        field.setAccessible(true);
        totalMb += field.getInt(client);
      }
    }
    return totalMb;
  }

  private long getExecutorPodMb() throws Exception {
    values.add(call(getCompanion("deploy.k8s.KubernetesConf"), "createExecutorConf"));
    values.add(call(getCompanion("deploy.k8s.SparkPod"), "initialPod"));
    Object pod =
        call(construct(SPARK + "deploy.k8s.features.BasicExecutorFeatureStep"), "configurePod");
    Object limits = call(call(call(pod, "container"), "getResources"), "getLimits");
    Object amount = call(((Map<?, ?>) limits).get("memory"), "getAmount");
    return new BigDecimal(amount.toString().replace("Mi", "")).longValueExact();
  }

  private static Object getCompanion(String name) throws Exception {
    return Class.forName(SPARK + name + "$").getField("MODULE$").get(null);
  }

  private Object construct(String className) throws Exception {
    Constructor<?> constructor = Class.forName(className).getConstructors()[0];
    return constructor.newInstance(selectArguments(constructor));
  }

  private Object call(Object target, String name) throws Exception {
    Method method =
        Arrays.stream(target.getClass().getMethods())
            .filter(candidate -> candidate.getName().equals(name))
            .findFirst()
            .orElseThrow(() -> new NoSuchMethodException(name));
    return method.invoke(target, selectArguments(method));
  }

  private Object[] selectArguments(Executable executable) {
    return Arrays.stream(executable.getParameterTypes())
        .map(type ->
            type == int.class
                ? (Object) 0
                : values.stream().filter(type::isInstance).findFirst().orElse(null))
        .toArray();
  }
}
