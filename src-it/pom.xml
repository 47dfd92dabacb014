<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.taskprof</groupId>
    <artifactId>taskprof-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>taskprof-it</artifactId>
  <description>Tests on real JVMs and clusters, example jobs and benchmarks</description>
  <packaging>pom</packaging>

  <modules>
    <module>jobs</module>
    <module>hadoop</module>
    <module>spark</module>
    <module>suite</module>
  </modules>

  <properties>
    <nullaway.severity>OFF</nullaway.severity>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.trino.tpch</groupId>
        <artifactId>tpch</artifactId>
        <version>1.4</version>
        <exclusions>
          <!-- The generator runs on Spark's Guava. -->
          <exclusion>
            <groupId>com.google.guava</groupId>
            <artifactId>guava</artifactId>
          </exclusion>
        </exclusions>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
