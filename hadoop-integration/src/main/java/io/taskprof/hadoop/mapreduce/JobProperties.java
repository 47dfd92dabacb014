package io.taskprof.hadoop.mapreduce;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.EngineSettingRecorder;
import io.taskprof.agent.spi.ResourceProperties;
import io.taskprof.hadoop.adapter.FieldAccess;
import io.taskprof.hadoop.adapter.YarnResourceProperties;
import io.taskprof.profile.ClusterManager;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.SafeNames;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.v2.app.rm.RMCommunicator;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SchedulerResourceTypes;
import org.apache.hadoop.yarn.util.UnitsConversionUtil;

/** Records the allow-listed values of a job's configuration. */
final class JobProperties {
  private JobProperties() {}

  static void recordJob(
      AgentContext context, Configuration conf, String applicationId, String role) {
    context.setProperty(PropertyKeys.ENGINE, "mapreduce");
    context.setProperty(PropertyKeys.ROLE, role);
    context.setProperty(PropertyKeys.APPLICATION_ID, applicationId);
    ResourceProperties.recordDeployment(
        context,
        VersionInfo.getVersion(),
        applicationId.startsWith("application_") ? ClusterManager.YARN : ClusterManager.LOCAL);
    context.setProperty(
        PropertyKeys.APPLICATION_NAME, SafeNames.toLabel(conf.get(MRJobConfig.JOB_NAME, "")));
    context.setProperty(PropertyKeys.USER, conf.get(MRJobConfig.USER_NAME));
    context.setProperty(PropertyKeys.QUEUE, conf.get(MRJobConfig.QUEUE_NAME));
    new EngineSettingRecorder(context, EngineType.MAPREDUCE).recordFrom(conf::get);
    YarnResourceProperties.recordSettings(
        context, conf, MRJobConfig.IO_SORT_FACTOR, MRJobConfig.HEAP_MEMORY_MB_RATIO);
  }

  static void recordTaskContainer(AgentContext context, JobConf conf, TaskType type) {
    boolean isMap = type == TaskType.MAP;
    String memoryKey = isMap ? MRJobConfig.MAP_MEMORY_MB : MRJobConfig.REDUCE_MEMORY_MB;
    recordContainer(
        context,
        conf,
        isMap ? "mapreduce.map.resource." : "mapreduce.reduce.resource.",
        memoryKey,
        getRequestedMemoryMb(conf, type, memoryKey),
        isMap ? MRJobConfig.MAP_CPU_VCORES : MRJobConfig.REDUCE_CPU_VCORES);
  }

  /**
   * From Hadoop 3.0, {@code memoryKey} defaults to -1, which derives the request from {@code -Xmx}.
   * Hadoop 2 requests the value of {@code memoryKey} itself.
   */
  private static int getRequestedMemoryMb(JobConf conf, TaskType type, String memoryKey) {
    try {
      return conf.getMemoryRequired(type);
    } catch (NoSuchMethodError beforeHadoop30) {
      return conf.getInt(memoryKey, MRJobConfig.DEFAULT_MAP_MEMORY_MB);
    }
  }

  static void recordMasterContainer(AgentContext context, Configuration conf) {
    int memoryMb = conf.getInt(MRJobConfig.MR_AM_VMEM_MB, MRJobConfig.DEFAULT_MR_AM_VMEM_MB);
    recordContainer(
        context,
        conf,
        "yarn.app.mapreduce.am.resource.",
        MRJobConfig.MR_AM_VMEM_MB,
        memoryMb,
        MRJobConfig.MR_AM_CPU_VCORES);
  }

  /**
   * Records the ResourceManager's response to the registration of {@code communicator}. Unlike the
   * configuration, it reflects the queue's maximum and the size of the nodes.
   */
  @SuppressWarnings("deprecation") // Hadoop 2.7 has no Resource.getMemorySize.
  static void recordRegistration(AgentContext context, Object communicator)
      throws ReflectiveOperationException {
    Resource maximum =
        (Resource)
            FieldAccess.readField(RMCommunicator.class, "maxContainerCapability", communicator);
    context.setProperty(PropertyKeys.SCHEDULER_MAXIMUM_MB, Integer.toString(maximum.getMemory()));
    context.setProperty(
        PropertyKeys.SCHEDULER_MAXIMUM_CORES, Integer.toString(maximum.getVirtualCores()));
    Set<SchedulerResourceTypes> types = ((RMCommunicator) communicator).getSchedulerResourceTypes();
    context.setProperty(
        PropertyKeys.SCHEDULER_COUNTS_CORES,
        Boolean.toString(types.contains(SchedulerResourceTypes.CPU)));
  }

  private static void recordContainer(
      AgentContext context,
      Configuration conf,
      String resourcePrefix,
      String memoryKey,
      int memoryMb,
      String coresKey) {
    ResourceProperties.recordSetting(context, memoryKey, memoryMb);
    YarnResourceProperties.recordSettings(context, conf, coresKey);
    long requestedMb = recordOverride(context, conf, resourcePrefix + "memory", "Mi", memoryMb);
    YarnResourceProperties.recordContainer(
        context,
        conf,
        recordOverride(context, conf, resourcePrefix + "memory-mb", "Mi", requestedMb),
        recordOverride(context, conf, resourcePrefix + "vcores", "", conf.getInt(coresKey, 1)));
  }

  /**
   * From Hadoop 2.10, the resource type {@code key} overrides the older setting of that resource.
   * Records and returns its value in {@code unit}, or returns {@code fallback} if it has no effect.
   */
  private static long recordOverride(
      AgentContext context, Configuration conf, String key, String unit, long fallback) {
    String value = conf.getTrimmed(key, "");
    if (value.isEmpty()) {
      return fallback;
    }
    String givenUnit = value.replaceAll("[\\d ]", "");
    long amount = Long.parseLong(value.replaceAll("\\D", ""));
    try {
      amount = UnitsConversionUtil.convert(givenUnit.isEmpty() ? unit : givenUnit, unit, amount);
    } catch (NoClassDefFoundError beforeHadoop210) {
      return fallback;
    }
    ResourceProperties.recordSetting(context, key, amount);
    return amount;
  }
}
