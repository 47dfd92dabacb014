<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.taskprof</groupId>
    <artifactId>taskprof-it-hadoop-releases</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>taskprof-it-hadoop-2.7</artifactId>
  <packaging>pom</packaging>

  <properties>
    <hadoop.version>2.7.7</hadoop.version>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
