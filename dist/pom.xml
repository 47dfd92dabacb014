<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.taskprof</groupId>
    <artifactId>taskprof-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>taskprof</artifactId>
  <description>The one jar: agent, Spark plugin and command line</description>

  <dependencies>
    <dependency>
      <groupId>io.taskprof</groupId>
      <artifactId>taskprof-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>9.11.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>taskprof</finalName>
    <!-- Build steps and their tests, which are linted but do not ship. -->
    <testSourceDirectory>src/build/java</testSourceDirectory>
    <resources>
      <resource>
        <directory>..</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
          <include>NOTICE</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Or a second build would shade the shaded jar. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <minimizeJar>true</minimizeJar>
              <relocations>
                <relocation>
                  <pattern>com.fasterxml.jackson</pattern>
                  <shadedPattern>io.taskprof.shaded.jackson</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.HdrHistogram</pattern>
                  <shadedPattern>io.taskprof.shaded.hdrhistogram</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>net.bytebuddy</pattern>
                  <shadedPattern>io.taskprof.shaded.bytebuddy</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>picocli</pattern>
                  <shadedPattern>io.taskprof.shaded.picocli</shadedPattern>
                </relocation>
                <!-- One package at a time: a relocation also rewrites string constants, and reports
                     recognise library frames by the prefix of all Commons packages. -->
                <relocation>
                  <pattern>org.apache.commons.compress</pattern>
                  <shadedPattern>io.taskprof.shaded.commons.compress</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.io</pattern>
                  <shadedPattern>io.taskprof.shaded.commons.io</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.lang3</pattern>
                  <shadedPattern>io.taskprof.shaded.commons.lang3</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/services/com.*</exclude>
                    <exclude>module-info.class</exclude>
                    <!-- NOTICE has the text for all three Commons libraries. -->
                    <exclude>META-INF/NOTICE.txt</exclude>
                  </excludes>
                </filter>
                <!-- Every profiled JVM reads the jar's index, and every container fetches the jar. -->
                <filter>
                  <artifact>net.bytebuddy:byte-buddy</artifact>
                  <includes>
                    <include>net/bytebuddy/jar/asm/**</include>
                    <include>META-INF/**</include>
                  </includes>
                </filter>
                <!-- Kept whole, because some of their classes are loaded by name. minimizeJar removes
                     the classes of other libraries that these do not reference. -->
                <filter>
                  <artifact>io.taskprof:*</artifact>
                  <includes>
                    <include>**</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>org.hdrhistogram:*</artifact>
                  <includes>
                    <include>**</include>
                  </includes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Main-Class>io.taskprof.cli.Main</Main-Class>
                    <Premain-Class>io.taskprof.agent.Agent</Premain-Class>
                    <!-- JFR rewrites JDK classes as it starts. Unless an agent announces that before main, the
                         JIT keeps no record of what depends on them, and all compiled code is thrown away. -->
                    <Can-Redefine-Classes>true</Can-Redefine-Classes>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>desugar-lambdas</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <classpathScope>test</classpathScope>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>-classpath</argument>
                <classpath/>
                <argument>src/build/java/io/taskprof/build/LambdaDesugarer.java</argument>
                <argument>${project.build.directory}/taskprof.jar</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Installs a POM without a parent, whose jar spark-submit's resolver would search for. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.10.2</version>
        <executions>
          <execution>
            <goals>
              <goal>flatten</goal>
            </goals>
            <phase>package</phase>
            <configuration>
              <outputDirectory>${project.build.directory}</outputDirectory>
              <pomElements>
                <description>resolve</description>
                <dependencies>remove</dependencies>
              </pomElements>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
