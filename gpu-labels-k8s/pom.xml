<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.gpulabels</groupId>
    <artifactId>gpu-labels-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>gpu-labels-k8s</artifactId>
  <description>Writes labelings to Nodes through your fabric8 client; the node agent; a stand-in for GFD; a controller for the GPU Operator.</description>

  <dependencies>
    <dependency>
      <groupId>io.gpulabels</groupId>
      <artifactId>gpu-labels-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.gpulabels</groupId>
      <artifactId>gpu-labels-providers</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client-api</artifactId>
    </dependency>
    <dependency>
      <!-- Only io.gpulabels.k8s.stack uses it. -->
      <groupId>io.javaoperatorsdk</groupId>
      <artifactId>operator-framework-core</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-httpclient-jdk</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.gpulabels</groupId>
      <artifactId>gpu-labels-api</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.gpulabels</groupId>
      <artifactId>gpu-labels-nvml</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.gpulabels</groupId>
      <artifactId>gpu-labels-nvml</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <configuration>
              <archive>
                <manifestEntries>
                  <!-- No module-info.java, because fabric8's jars have no module names. -->
                  <Automatic-Module-Name>io.gpulabels.k8s</Automatic-Module-Name>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>io/gpulabels/cluster/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <fabric8.expected>${fabric8.version}</fabric8.expected>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <!-- The same classes again, on the next major version of the client. -->
            <id>next-fabric8</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>next-fabric8</reportNameSuffix>
              <systemPropertyVariables>
                <fabric8.expected>${fabric8.next.version}</fabric8.expected>
              </systemPropertyVariables>
              <classpathDependencyExcludes>
                <exclude>io.fabric8:*</exclude>
              </classpathDependencyExcludes>
              <additionalClasspathDependencies>
                <dependency>
                  <groupId>io.fabric8</groupId>
                  <artifactId>kubernetes-client</artifactId>
                  <version>${fabric8.next.version}</version>
                  <exclusions>
                    <exclusion>
                      <groupId>io.fabric8</groupId>
                      <artifactId>kubernetes-httpclient-vertx</artifactId>
                    </exclusion>
                    <exclusion>
                      <groupId>io.fabric8</groupId>
                      <artifactId>kubernetes-httpclient-vertx-5</artifactId>
                    </exclusion>
                  </exclusions>
                </dependency>
                <dependency>
                  <groupId>io.fabric8</groupId>
                  <artifactId>kubernetes-httpclient-jdk</artifactId>
                  <version>${fabric8.next.version}</version>
                </dependency>
              </additionalClasspathDependencies>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- mvn -Dchart=REPOSITORY package: puts the GPU Operator's chart into the jar, for GpuStack. -->
      <id>chart</id>
      <activation>
        <property>
          <name>chart</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <version>3.2.0</version>
            <executions>
              <execution>
                <id>chart</id>
                <phase>generate-resources</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <!-- Defaults here, because MAVEN_OPTS could not override a property of the POM. -->
                    <property name="chart.version" value="v26.3.3"/>
                    <property name="chart.url" value="${chart}/charts/gpu-operator-${chart.version}.tgz"/>
                    <property name="download" value="${project.build.directory}/chart.tgz"/>
                    <mkdir dir="${project.build.directory}"/>
                    <get src="${chart.url}" dest="${download}"/>
                    <checksum file="${download}" algorithm="SHA-256" property="found"/>
                    <echo level="info" message="The chart's SHA-256 is ${found}"/>
                    <fail message="The SHA-256 of ${chart.url} is ${found}, not ${chart.sha256}">
                      <condition>
                        <and>
                          <isset property="chart.sha256"/>
                          <not>
                            <equals arg1="${found}" arg2="${chart.sha256}" casesensitive="false"/>
                          </not>
                        </and>
                      </condition>
                    </fail>
                    <move file="${download}"
                        tofile="${project.build.outputDirectory}/io/gpulabels/k8s/stack/gpu-operator.tgz"/>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
