<?xml version="1.0" encoding="UTF-8"?>
<!--
  Profiles every task of a Tez application. Pass it with -conf, or put it into tez-site.xml. First:

    hadoop fs -put taskprof.jar /apps/taskprof/taskprof.jar
-->
<configuration>
  <property>
    <name>taskprof.uri</name>
    <value>${fs.defaultFS}/apps/taskprof/taskprof.jar</value>
  </property>
  <property>
    <name>tez.aux.uris</name>
    <value>${taskprof.uri}</value>
    <description>Distributes the jar. If this is already set, add to its list.</description>
  </property>
  <property>
    <name>tez.task.launch.cluster-default.cmd-opts</name>
    <value>-server -Djava.net.preferIPv4Stack=true -Dhadoop.metrics.log.level=WARN -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -XX:+IgnoreUnrecognizedVMOptions -XX:+UseMembar -javaagent:./taskprof.jar</value>
    <description>The first three options are Tez's defaults. A vertex's own options, such as
      hive.tez.java.opts, add to these. All tasks get the same options, so containers are
      still reused.</description>
  </property>
</configuration>
