<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.taskprof</groupId>
    <artifactId>taskprof-it</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>taskprof-it-spark</artifactId>
  <description>Spark releases to test on, each as a class path, and jobs that run on all of them</description>
  <packaging>pom</packaging>

  <modules>
    <module>jobs</module>
    <module>2.4</module>
    <module>3.5</module>
    <module>4</module>
  </modules>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <executions>
            <execution>
              <id>classpath</id>
              <phase>package</phase>
              <goals>
                <goal>build-classpath</goal>
              </goals>
              <configuration>
                <includeScope>runtime</includeScope>
                <outputFile>${project.build.directory}/classpath</outputFile>
              </configuration>
            </execution>
            <!-- Also has the cluster managers that no test runs a job on. -->
            <execution>
              <id>classpath-all</id>
              <phase>package</phase>
              <goals>
                <goal>build-classpath</goal>
              </goals>
              <configuration>
                <outputFile>${project.build.directory}/classpath-all</outputFile>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
