package io.taskprof.hadoop.tez;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.EngineSettingRecorder;
import io.taskprof.agent.spi.ResourceProperties;
import io.taskprof.hadoop.adapter.YarnResourceProperties;
import io.taskprof.profile.ClusterManager;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StageInfo;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.tez.client.TezApiVersionInfo;
import org.apache.tez.common.TezUtils;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.dag.api.UserPayload;
import org.apache.tez.dag.records.TezDAGID;
import org.apache.tez.dag.records.TezVertexID;
import org.apache.tez.runtime.api.impl.TaskSpec;
import org.jspecify.annotations.Nullable;

/**
 * Records a container's application and vertices. The DAG name is omitted: Hive puts the SQL there.
 */
final class TezVertexProperties {
  private static final String QUERY_ID = "hive.query.id";
  private static final String HIVE_MEMORY_MB = "hive.tez.container.size";
  private static final String HIVE_CORES = "hive.tez.cpu.vcores";

  /** Hive generates {@code USER_TIMESTAMP_UUID}, but a session can set any text. */
  private static final Pattern QUERY_ID_VALUE = Pattern.compile("[\\w.-]{1,128}");

  /**
   * Such as {@code Tokenizer}, Hive's {@code Map 1} and {@code File Merge}, Pig's {@code scope-9}.
   */
  private static final Pattern VERTEX_NAME =
      Pattern.compile("\\w[\\w-]{0,63}( \\d{1,9}| [A-Z][a-z]{1,15})?");

  /** The first bytes of a serialized configuration: Snappy since Tez 0.10, zlib before. */
  private static final short SNAPPY_MAGIC = (short) 0x8253;

  private static final byte ZLIB_MAGIC = 0x78;

  private final AgentContext context;
  private @Nullable TezVertexID lastVertex;
  private @Nullable TezDAGID lastDag;
  private Map<String, String> dagDetails = Collections.emptyMap();

  TezVertexProperties(AgentContext context) {
    this.context = context;
  }

  synchronized String recordStage(TaskSpec spec, Configuration conf) {
    TezVertexID vertex = spec.getTaskAttemptID().getTaskID().getVertexID();
    String stage = "dag " + spec.getDagIdentifier() + "/" + getLabel(spec.getVertexName(), vertex);
    TezDAGID dag = TezDAGID.fromString(getDagId(vertex));
    if (!dag.equals(lastDag)) {
      Configuration processorConf = readProcessorConf(spec);
      String queryId = processorConf.get(QUERY_ID, conf.get(QUERY_ID));
      dagDetails =
          queryId == null || !QUERY_ID_VALUE.matcher(queryId).matches()
              ? Collections.emptyMap()
              : Collections.singletonMap(QUERY_ID, queryId);
      if (lastDag == null) {
        recordJvm(dag, conf, processorConf);
        if (isHive(spec, processorConf)) {
          recordHiveContainer(conf, processorConf);
        } else {
          recordTezContainer(conf);
        }
      }
      lastDag = dag;
    }
    if (!vertex.equals(lastVertex)) {
      lastVertex = vertex;
      context.setStage(new StageInfo(stage, "", 0, dagDetails));
    }
    return stage;
  }

  /** A job can put any text into {@code name}, so only an identifier becomes part of a stage id. */
  private static String getLabel(String name, TezVertexID vertex) {
    return VERTEX_NAME.matcher(name).matches() ? name : "vertex #" + vertex.getId();
  }

  /** Parses the id's string form, since the accessor's name differs between releases. */
  private static String getDagId(TezVertexID vertex) {
    String id = vertex.toString();
    return "dag" + id.substring(id.indexOf('_'), id.lastIndexOf('_'));
  }

  private void recordJvm(TezDAGID dag, Configuration conf, Configuration processorConf) {
    context.setProperty(PropertyKeys.ENGINE, "tez");
    context.setProperty(PropertyKeys.ROLE, "task");
    context.setProperty(PropertyKeys.APPLICATION_ID, dag.getApplicationId().toString());
    ResourceProperties.recordDeployment(
        context,
        new TezApiVersionInfo().getVersion(),
        conf.getBoolean(TezConfiguration.TEZ_LOCAL_MODE, false)
            ? ClusterManager.LOCAL
            : ClusterManager.YARN);
    context.setProperty(PropertyKeys.USER, System.getenv("USER"));
    context.setProperty(PropertyKeys.QUEUE, conf.get(TezConfiguration.TEZ_QUEUE_NAME));
    YarnResourceProperties.recordSettings(
        context,
        conf,
        TezConfiguration.TEZ_TASK_RESOURCE_MEMORY_MB,
        TezConfiguration.TEZ_TASK_RESOURCE_CPU_VCORES);
    new EngineSettingRecorder(context, EngineType.TEZ)
        .recordFrom(key -> processorConf.get(key, conf.get(key)));
  }

  private static boolean isHive(TaskSpec spec, Configuration processorConf) {
    return spec.getProcessorDescriptor().getClassName().startsWith("org.apache.hadoop.hive.")
        || processorConf.get(HIVE_MEMORY_MB) != null;
  }

  /**
   * Hive sizes all its vertices alike. It falls back on the size of maps, not on Tez's settings.
   */
  private void recordHiveContainer(Configuration conf, Configuration hiveConf) {
    YarnResourceProperties.recordContainer(
        context,
        conf,
        recordHiveAmount(hiveConf, HIVE_MEMORY_MB, "mapreduce.map.memory.mb", 1024),
        recordHiveAmount(hiveConf, HIVE_CORES, "mapreduce.map.cpu.vcores", 1));
  }

  /** Returns the first positive amount, and records the settings that were consulted. */
  private int recordHiveAmount(
      Configuration hiveConf, String hiveKey, String mapKey, int defaultAmount) {
    for (String key : new String[] {hiveKey, mapKey}) {
      int amount = hiveConf.getInt(key, -1);
      ResourceProperties.recordSetting(context, key, amount);
      if (amount > 0) {
        return amount;
      }
    }
    return defaultAmount;
  }

  private void recordTezContainer(Configuration conf) {
    int memoryMb =
        conf.getInt(
            TezConfiguration.TEZ_TASK_RESOURCE_MEMORY_MB,
            TezConfiguration.TEZ_TASK_RESOURCE_MEMORY_MB_DEFAULT);
    int cores = conf.getInt(TezConfiguration.TEZ_TASK_RESOURCE_CPU_VCORES, 1);
    // A vertex may request its own size, which its tasks cannot read. The setting is recorded only
    // if the heap size is consistent with it.
    long heapMb = Runtime.getRuntime().maxMemory() >> 20;
    if (heapMb <= memoryMb && heapMb > memoryMb / 2) {
      YarnResourceProperties.recordContainer(context, conf, memoryMb, cores);
    }
  }

  /** Hive puts its configuration in the processor's payload. Other payloads yield an empty one. */
  private static Configuration readProcessorConf(TaskSpec spec) {
    UserPayload payload = spec.getProcessorDescriptor().getUserPayload();
    ByteBuffer bytes = payload == null ? null : payload.getPayload();
    if (bytes == null || bytes.remaining() < 2) {
      return new Configuration(false);
    }
    short magic = bytes.getShort(bytes.position());
    try {
      return magic == SNAPPY_MAGIC || magic >> 8 == ZLIB_MAGIC
          ? TezUtils.createConfFromUserPayload(payload)
          : new Configuration(false);
    } catch (IOException notAConfiguration) {
      return new Configuration(false);
    }
  }
}
