<?xml version="1.0" encoding="UTF-8"?>
<!--
  Records counters for every task and stacks for the first three maps and reduces, and writes the
  job's report into the application master's log directory. For one job:

    hadoop jar job.jar -conf mapreduce-always-on.xml ...

  For every job, copy the jar to the same path on each node, set taskprof.agent to that path, remove
  tmpfiles, and put the rest into the clients' mapred-site.xml.
-->
<configuration>
  <property>
    <name>taskprof.agent</name>
    <value>./taskprof.jar</value>
  </property>
  <property>
    <name>tmpfiles</name>
    <value>file://${user.dir}/taskprof.jar</value>
    <description>Distributes the jar from the current directory. The files option replaces this
      setting, so if you use it, add taskprof.jar to its list.</description>
  </property>
  <property>
    <name>mapreduce.admin.map.child.java.opts</name>
    <value>-Djava.net.preferIPv4Stack=true -Dhadoop.metrics.log.level=WARN -javaagent:${taskprof.agent}=level=counters</value>
    <description>A job's own Java options add to these. The first two are Hadoop's defaults.</description>
  </property>
  <property>
    <name>mapreduce.admin.reduce.child.java.opts</name>
    <value>${mapreduce.admin.map.child.java.opts}</value>
  </property>
  <property>
    <name>yarn.app.mapreduce.am.admin-command-opts</name>
    <value>-javaagent:${taskprof.agent}=level=counters</value>
  </property>
  <property>
    <name>mapreduce.task.profile</name>
    <value>true</value>
  </property>
  <property>
    <name>mapreduce.task.profile.params</name>
    <value>-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -XX:+IgnoreUnrecognizedVMOptions -XX:+UseMembar -javaagent:${taskprof.agent}=level=full</value>
    <description>For the tasks that mapreduce.task.profile.maps and .reduces select: 0-2 by default.
      The options of this second agent override those of the first.</description>
  </property>
</configuration>
