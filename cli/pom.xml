<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.taskprof</groupId>
    <artifactId>taskprof-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>taskprof-cli</artifactId>
  <description>The commands</description>

  <dependencies>
    <dependency>
      <groupId>io.taskprof</groupId>
      <artifactId>taskprof-hadoop-integration</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.taskprof</groupId>
      <artifactId>taskprof-spark-plugin</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <!-- These versions are not in the parent, where they would override those of the tests' Hadoop and Spark. -->
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
      <version>1.28.0</version>
      <exclusions>
        <!-- Only the LZ4 and Snappy codecs use it. -->
        <exclusion>
          <groupId>commons-codec</groupId>
          <artifactId>commons-codec</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>2.22.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-lang3</artifactId>
      <version>3.22.0</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
