<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.coppice</groupId>
    <artifactId>coppice</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>coppice-cluster</artifactId>
  <description>Membership, replicas, leases, timestamps and the messages between nodes.</description>

  <dependencies>
    <dependency>
      <groupId>io.coppice</groupId>
      <artifactId>coppice-catalog</artifactId>
    </dependency>
    <dependency>
      <groupId>io.coppice</groupId>
      <artifactId>coppice-consensus</artifactId>
    </dependency>
    <dependency>
      <groupId>io.coppice</groupId>
      <artifactId>coppice-transport</artifactId>
    </dependency>
  </dependencies>
</project>
