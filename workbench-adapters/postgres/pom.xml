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

  <artifactId>workbench-postgres</artifactId>
  <description>Keeps runs in PostgreSQL, where several instances share them.</description>

  <dependencies>
    <dependency>
      <groupId>io.agentworkbench</groupId>
      <artifactId>workbench-engine</artifactId>
    </dependency>
    <!-- Spring Boot would point Flyway or Liquibase at the application's own schema, if it found one here. -->
    <dependency>
      <groupId>org.mybatis</groupId>
      <artifactId>mybatis-migrations</artifactId>
      <version>3.5.0</version>
    </dependency>
    <dependency>
      <groupId>io.agentworkbench</groupId>
      <artifactId>workbench-engine</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>42.7.15</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <version>7.1.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- The server for other modules' live tests. -->
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <!-- Even under -Dmaven.test.skip, as those modules must still resolve it. -->
              <skip>false</skip>
              <includes>
                <include>io/agentworkbench/postgres/live/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
