<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- HDFS, on ephemeral ports. -->
  <property name="fs.defaultFS" value="hdfs://localhost:0"/>
  <property name="dfs.namenode.http-address" value="localhost:0"/>
  <property name="dfs.datanode.address" value="localhost:0"/>
  <property name="dfs.datanode.ipc.address" value="localhost:0"/>
  <property name="dfs.datanode.http.address" value="localhost:0"/>
  <property name="dfs.replication" value="1"/>

  <!-- Kerberos, with one principal for all daemons. -->
  <property name="hadoop.security.authentication" value="kerberos"/>
  <property name="cluster.principal" value="hadoop/localhost@EXAMPLE.COM"/>
  <property name="cluster.keytab" value="${cluster.dir}/kerberos/keytab"/>
  <property name="dfs.namenode.kerberos.principal" value="${cluster.principal}"/>
  <property name="dfs.namenode.keytab.file" value="${cluster.keytab}"/>
  <property name="dfs.datanode.kerberos.principal" value="${cluster.principal}"/>
  <property name="dfs.datanode.keytab.file" value="${cluster.keytab}"/>
  <property name="dfs.web.authentication.kerberos.principal" value="${cluster.principal}"/>
  <property name="dfs.block.access.token.enable" value="true"/>
  <property name="ignore.secure.ports.for.testing" value="true"/>
  <property name="yarn.resourcemanager.principal" value="${cluster.principal}"/>
  <property name="yarn.resourcemanager.keytab" value="${cluster.keytab}"/>
  <property name="yarn.nodemanager.principal" value="${cluster.principal}"/>
  <property name="yarn.nodemanager.keytab" value="${cluster.keytab}"/>

  <!-- Logs are aggregated to HDFS. LOG_AGGREGATION overrides this setting in a client. -->
  <property name="yarn.nodemanager.remote-app-log-dir" value="/logs"/>
  <property name="yarn.log-aggregation-enable" value="${env.LOG_AGGREGATION:-true}"/>
</configuration>
