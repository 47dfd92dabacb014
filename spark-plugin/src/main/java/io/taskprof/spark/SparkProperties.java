package io.taskprof.spark;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.EngineSettingRecorder;
import io.taskprof.agent.spi.ResourceProperties;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.SafeNames;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.package$;

/** Records this JVM's identity and resource request. No setting is recorded beyond these. */
final class SparkProperties {
  private static final String SPARK_VERSION = package$.MODULE$.SPARK_VERSION();

  private SparkProperties() {}

  static void recordDriver(AgentContext context, SparkContext spark) {
    SparkResourceRequest request = new SparkResourceRequest(spark.conf(), SPARK_VERSION);
    recordCommon(context, spark.env(), "master", request);
    context.setProperty(PropertyKeys.USER, spark.sparkUser());
    // In client mode, no cluster manager allocates resources to the driver.
    if (spark.deployMode().equals("cluster")) {
      ResourceProperties.recordRequest(
          context, request.getDriverCores(), request.computeMemoryMb(/* isExecutor= */ false));
    }
  }

  static void recordExecutor(AgentContext context, SparkEnv env) {
    SparkConf conf = env.conf();
    SparkResourceRequest request = new SparkResourceRequest(conf, SPARK_VERSION);
    recordCommon(context, env, "task", request);
    context.setProperty(PropertyKeys.EXECUTOR_ID, env.executorId());
    String user = System.getenv("SPARK_USER");
    context.setProperty(PropertyKeys.USER, user == null ? System.getProperty("user.name") : user);
    context.setProperty(PropertyKeys.APPLICATION_ID, conf.get("spark.app.id", ""));
    // The settings do not describe an executor that a stage's own resource profile has sized.
    boolean hasDefaultProfile =
        SparkOptions.getExecutorArgument("--resourceProfileId").matches("0?");
    ResourceProperties.recordRequest(
        context,
        request.getExecutorCores(SparkOptions.getExecutorArgument("--cores"), hasDefaultProfile),
        hasDefaultProfile ? request.computeMemoryMb(/* isExecutor= */ true) : null);
  }

  private static void recordCommon(
      AgentContext context, SparkEnv env, String role, SparkResourceRequest request) {
    SparkConf conf = env.conf();
    context.setProperty(PropertyKeys.ENGINE, "spark");
    context.setProperty(PropertyKeys.ROLE, role);
    context.setProperty(PropertyKeys.HOST, env.blockManager().blockTransferService().hostName());
    context.setProperty(
        PropertyKeys.APPLICATION_NAME, SafeNames.toLabel(conf.get("spark.app.name", "")));
    ResourceProperties.recordDeployment(context, SPARK_VERSION, request.deployment.clusterManager);
    request.properties.forEach(context::setProperty);
    if (SparkResourceRequest.isYarn(conf)) {
      context.setProperty(PropertyKeys.QUEUE, conf.get("spark.yarn.queue", "default"));
      new SparkYarnSettings(conf).record(context);
    }
    new EngineSettingRecorder(context, EngineType.SPARK).recordFrom(key -> conf.get(key, null));
  }
}
