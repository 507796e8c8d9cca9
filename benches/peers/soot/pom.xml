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
  <artifactId>peers-soot</artifactId>

  <properties>
    <output.directory>${project.basedir}/../target/soot</output.directory>
    <main.class>flowthrough.peers.soot.Main</main.class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>flowthrough</groupId>
      <artifactId>peers-common</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.soot-oss</groupId>
      <artifactId>soot</artifactId>
      <version>4.6.0</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-util</artifactId>
      <version>9.7</version>
    </dependency>
    <!-- Silences Soot's log. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.16</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
