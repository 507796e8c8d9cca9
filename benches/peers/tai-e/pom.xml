<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>flowthrough</groupId>
    <artifactId>peers</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>peers-tai-e</artifactId>

  <properties>
    <output.directory>${project.basedir}/../target/tai-e</output.directory>
    <main.class>flowthrough.peers.taie.Main</main.class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>flowthrough</groupId>
      <artifactId>peers-common</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>net.pascal-lab</groupId>
      <artifactId>tai-e</artifactId>
      <version>0.5.2</version>
    </dependency>
    <!-- The compiler reads the annotations on Tai-e's classes. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.19.0</version>
    </dependency>
  </dependencies>
</project>
