<?xml version="1.0" encoding="UTF-8"?>
<!-- The archive that runs wherever it is unpacked: bin/coppice finds its jars in lib/. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>LICENSE</include>
        <include>docs/*</include>
        <include>bin/coppice</include>
        <include>bin/launch.sh</include>
        <include>examples/*</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../jdbc/target</directory>
      <outputDirectory>jdbc</outputDirectory>
      <includes>
        <include>*-all.jar</include>
      </includes>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
    </dependencySet>
  </dependencySets>
</assembly>
