<?xml version="1.0" encoding="UTF-8"?>
<!--
  Profiles every task of one job, and writes the job's report into the application master's logs:

    hadoop jar job.jar -conf mapreduce-profile.xml ...
-->
<configuration>
  <property>
    <name>tmpfiles</name>
    <value>file://${user.dir}/taskprof.jar</value>
    <description>Distributes the jar from the current directory. The files option replaces this
      setting, so if you use it, add taskprof.jar to its list.</description>
  </property>
  <property>
    <name>mapreduce.task.profile</name>
    <value>true</value>
  </property>
  <property>
    <name>mapreduce.task.profile.maps</name>
    <value>0-</value>
  </property>
  <property>
    <name>mapreduce.task.profile.reduces</name>
    <value>0-</value>
  </property>
  <property>
    <name>mapreduce.task.profile.params</name>
    <value>-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -XX:+IgnoreUnrecognizedVMOptions -XX:+UseMembar -javaagent:./taskprof.jar=file=%s</value>
    <description>DebugNonSafepoints attributes samples to the right line. UseMembar makes sampling
      cheaper on JDK 8; JDK 11 logs that it is deprecated, and later ones ignore it.</description>
  </property>
  <property>
    <name>yarn.app.mapreduce.am.profile</name>
    <value>true</value>
  </property>
  <property>
    <name>yarn.app.mapreduce.am.profile.params</name>
    <value>${mapreduce.task.profile.params}</value>
    <description>The application master writes the report, and runs an uber job's tasks.</description>
  </property>
</configuration>
