<?xml version="1.0" encoding="UTF-8"?>
<!-- Hadoop 2 reads names and values only from elements, not from attributes. -->
<configuration>
  <!-- Ephemeral ports. -->
  <property><name>yarn.resourcemanager.hostname</name><value>localhost</value></property>
  <property><name>yarn.resourcemanager.address</name><value>localhost:0</value></property>
  <property><name>yarn.resourcemanager.admin.address</name><value>localhost:0</value></property>
  <property><name>yarn.resourcemanager.scheduler.address</name><value>localhost:0</value></property>
  <property><name>yarn.resourcemanager.resource-tracker.address</name><value>localhost:0</value></property>
  <property><name>yarn.resourcemanager.webapp.address</name><value>localhost:0</value></property>
  <property><name>yarn.nodemanager.localizer.address</name><value>localhost:0</value></property>
  <property><name>mapreduce.shuffle.port</name><value>0</value></property>

  <!-- There is no history server: clients get the final status from the ResourceManager.
       Clients override history.address with an empty system property, because a value here cannot
       be empty. Hadoop 2.7's application master needs a host name for its tracking URL. -->
  <property><name>history.address</name><value>localhost:0</value></property>
  <property><name>mapreduce.jobhistory.address</name><value>${history.address}</value></property>

  <!-- Directories. The nodes share one log directory, and retain logs after aggregation. -->
  <property><name>hadoop.tmp.dir</name><value>${cluster.dir}/tmp</value></property>
  <property><name>yarn.node-attribute.fs-store.root-dir</name><value>file://${cluster.dir}/tmp/node-attributes</value></property>
  <property><name>yarn.app.mapreduce.am.staging-dir</name><value>${cluster.dir}/staging</value></property>
  <property><name>yarn.nodemanager.log-dirs</name><value>${cluster.dir}/logs</value></property>
  <property><name>yarn.nodemanager.remote-app-log-dir</name><value>${cluster.dir}/aggregated</value></property>
  <property><name>yarn.log-aggregation-enable</name><value>true</value></property>
  <property><name>yarn.log-aggregation.file-controller.IFile.class</name><value>org.apache.hadoop.yarn.logaggregation.filecontroller.ifile.LogAggregationIndexedFileController</value></property>
  <property><name>yarn.nodemanager.delete.debug-delay-sec</name><value>86400</value></property>
  <property><name>yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage</name><value>100</value></property>

  <!-- Nodes and scheduling. -->
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>4096</value></property>
  <property><name>yarn.nodemanager.resource.cpu-vcores</name><value>4</value></property>
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.resource.memory.enforced</name><value>false</value></property>
  <property><name>yarn.nodemanager.resource-monitor.interval-ms</name><value>0</value></property>
  <property><name>yarn.nodemanager.container-monitor.interval-ms</name><value>2000</value></property>
  <property><name>yarn.nodemanager.log-container-debug-info.enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.env-whitelist</name><value>JAVA_HOME,JAVA_TOOL_OPTIONS,HADOOP_CONF_DIR,HADOOP_HOME,PATH,LANG</value></property>
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.scheduler.minimum-allocation-mb</name><value>256</value></property>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>4096</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.maximum-am-resource-percent</name><value>1</value></property>
  <property><name>yarn.scheduler.capacity.node-locality-delay</name><value>-1</value></property>
  <property><name>yarn.scheduler.capacity.per-node-heartbeat.multiple-assignments-enabled</name><value>false</value></property>
  <property><name>yarn.resourcemanager.am.max-attempts</name><value>2</value></property>
  <property><name>yarn.application.classpath</name><value>${cluster.dir}/conf,${cluster.dir}/lib/*</value></property>

  <!-- Short polling intervals and delays. -->
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>100</value></property>
  <property><name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name><value>100</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>200</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>200</value></property>

  <!-- MapReduce, in JVMs with small heaps and fast start-up. -->
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.application.classpath</name><value>${yarn.application.classpath}</value></property>
  <property><name>mapreduce.am.max-attempts</name><value>1</value></property>
  <property><name>mapreduce.map.speculative</name><value>false</value></property>
  <property><name>mapreduce.reduce.speculative</name><value>false</value></property>
  <property><name>mapreduce.task.io.sort.mb</name><value>16</value></property>
  <property><name>yarn.app.mapreduce.am.resource.mb</name><value>1536</value></property>
  <property><name>yarn.app.mapreduce.am.admin-command-opts</name><value>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</value></property>
  <property><name>mapreduce.admin.map.child.java.opts</name><value>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</value></property>
  <property><name>mapreduce.admin.reduce.child.java.opts</name><value>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</value></property>
</configuration>
