<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.agentworkbench</groupId>
    <artifactId>workbench-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>workbench-release</artifactId>
  <packaging>pom</packaging>
  <description>Makes the command's archive and the bundle for Maven Central.</description>

  <properties>
    <release.url/>
    <release.scm/>
    <release.developer/>
    <release.email/>
    <release.key/>
  </properties>

  <profiles>
    <profile>
      <id>release</id>
      <!-- So that this is built last: the command, and each library that the command does not bring. -->
      <dependencies>
        <dependency>
          <groupId>io.agentworkbench</groupId>
          <artifactId>workbench-cli</artifactId>
          <version>${project.version}</version>
        </dependency>
        <dependency>
          <groupId>io.agentworkbench</groupId>
          <artifactId>workbench-opentelemetry</artifactId>
        </dependency>
        <dependency>
          <groupId>io.agentworkbench</groupId>
          <artifactId>workbench-spring-boot-starter</artifactId>
        </dependency>
      </dependencies>

      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.4</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${project.basedir}/pack</executable>
                  <environmentVariables>
                    <RELEASE_VERSION>${project.version}</RELEASE_VERSION>
                    <RELEASE_URL>${release.url}</RELEASE_URL>
                    <RELEASE_SCM>${release.scm}</RELEASE_SCM>
                    <RELEASE_DEVELOPER>${release.developer}</RELEASE_DEVELOPER>
                    <RELEASE_EMAIL>${release.email}</RELEASE_EMAIL>
                    <RELEASE_KEY>${release.key}</RELEASE_KEY>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
