<?xml version="1.0" encoding="UTF-8"?>
<!-- The steps of "mvn package" that follow target/wick-whole.jar. Maven runs them from the project's folder. -->
<project xmlns:if="ant:if" xmlns:unless="ant:unless">
  <property name="top" value="wick-${project.version}"/>
  <!-- Laid out like a prefix, so that it can be unpacked into ~/.local, /usr or Termux's $PREFIX. -->
  <property name="tree" value="target/prefix"/>

  <target name="package" depends="prelink,shrink,tree,tarball,debian"/>

  <target name="prelink">
    <java classname="dev.wick.build.Prelinker" classpathref="maven.compile.classpath" fork="true" failonerror="true">
      <arg line="target/wick-whole.jar target/wick-prelinked.jar"/>
    </java>
    <delete file="target/wick.jar"/>
    <copy if:set="noShrink" file="target/wick-prelinked.jar" tofile="target/wick.jar"/>
  </target>

  <macrodef name="proguard">
    <attribute name="rules"/>
    <attribute name="in"/>
    <attribute name="out"/>
    <attribute name="more" default=""/>
    <sequential>
      <local name="status"/>
      <local name="output"/>
      <delete file="@{out}"/>
      <java classname="proguard.ProGuard" classpathref="maven.plugin.classpath" fork="true" resultproperty="status" outputproperty="output">
        <jvmarg value="-XX:TieredStopAtLevel=1"/>
        <arg line="-include src/build/@{rules}.pro -injars @{in} -outjars @{out} -libraryjars ${jdk} @{more}"/>
      </java>
      <fail message="ProGuard failed. Fix the cause below, or build the whole jar with -DnoShrink.${line.separator}${output}">
        <condition><not><equals arg1="${status}" arg2="0"/></not></condition>
      </fail>
    </sequential>
  </macrodef>

  <target name="shrink" unless="noShrink">
    <!-- ProGuard must read the JDK's classes. Some JDKs have no jmods folder, but every one has this image. -->
    <exec executable="${java.home}/bin/jimage" failonerror="true">
      <arg line="extract --dir target/jdk --include regex:/(java.base|jdk.unsupported|[^/]+/(java|javax|org|com/sun/net))/.*"/>
      <arg value="${java.home}/lib/modules"/>
    </exec>
    <pathconvert property="jdk">
      <dirset dir="target/jdk" includes="*"/>
      <regexpmapper from="target/jdk/[^/]+$" to="\0"/>
    </pathconvert>
    <proguard rules="shrink" in="target/wick-prelinked.jar" out="target/wick-shrunk.jar" more="-printmapping target/wick.map"/>
    <proguard rules="strip" in="target/wick-shrunk.jar(!dev/wick/**)" out="target/wick-libraries.jar"/>
    <delete dir="target/jdk"/>
    <zip destfile="target/wick.jar" level="9" filesonly="true" zip64Mode="never">
      <zipfileset src="target/wick-libraries.jar"/>
      <!-- Prelinker has put the JSON tables into a class. -->
      <zipfileset src="target/wick-shrunk.jar" includes="dev/wick/**" excludes="**/*.json"/>
    </zip>
  </target>

  <target name="tree">
    <copy file="src/main/sh/wick" todir="target" overwrite="true"/>
    <chmod file="target/wick" perm="755"/>
    <java classname="dev.wick.cli.Manuals" classpath="target/wick-whole.jar" fork="true" failonerror="true">
      <arg value="target/manuals"/>
    </java>
    <delete dir="${tree}"/>
    <copy file="target/wick.jar" todir="${tree}/share/wick"/>
    <copy file="target/manuals/wick.1" todir="${tree}/share/man/man1"/>
    <copy file="target/manuals/wick.bash" tofile="${tree}/share/bash-completion/completions/wick"/>
    <copy todir="${tree}/share/doc/wick"><fileset dir="." includes="README*.md,CHANGELOG.md,LICENSE,docs/**"/></copy>
    <unzip src="target/wick.jar" dest="${tree}/share/doc/wick/licenses">
      <patternset includes="META-INF/**" excludes="**/MANIFEST.MF,META-INF/wick/**,**/*.class"/>
      <globmapper from="META-INF/*" to="*"/>
    </unzip>
  </target>

  <macrodef name="tarball">
    <attribute name="name"/>
    <element name="more" implicit="true" optional="true"/>
    <sequential>
      <delete file="target/@{name}.tar.gz"/>
      <tar destfile="target/@{name}.tar.gz" compression="gzip" longfile="posix">
        <tarfileset file="target/wick" prefix="@{name}/bin" filemode="755"/>
        <tarfileset dir="${tree}" prefix="@{name}"/>
        <more/>
      </tar>
    </sequential>
  </macrodef>

  <target name="tarball">
    <tarball name="${top}"/>
  </target>

  <!-- The files that only the Debian packages have. jdeb, in pom.xml, puts them together with the tree. -->
  <target name="debian">
    <gzip src="target/manuals/wick.1" destfile="target/manuals/wick.1.gz"/>
    <copy file="src/main/sh/wick" todir="target/termux" overwrite="true"/>
    <replace file="target/termux/wick" token="#!/bin/sh" value="#!${termux.prefix}/bin/sh"/>
  </target>

  <target name="standalone">
    <exec executable="sh" outputproperty="system" failonerror="true">
      <arg value="-c"/>
      <arg value="uname -sm | tr 'A-Z ' 'a-z-'"/>
    </exec>
    <exec executable="sh" resultproperty="status" outputproperty="output">
      <arg value="src/build/runtime"/>
      <arg value="${java.home}"/>
      <arg line="target/wick.jar target/runtime"/>
    </exec>
    <fail message="The Java runtime could not be linked.${line.separator}${output}">
      <condition><not><equals arg1="${status}" arg2="0"/></not></condition>
    </fail>
    <property name="programs" value="bin/java,lib/jspawnhelper"/>
    <property name="standalone" value="${top}-${system}"/>
    <tarball name="${standalone}">
      <tarfileset dir="target/runtime" prefix="${standalone}/lib/wick/runtime" includes="${programs}" filemode="755"/>
      <tarfileset dir="target/runtime" prefix="${standalone}/lib/wick/runtime" excludes="${programs}"/>
    </tarball>
  </target>
</project>
