<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.wick</groupId>
  <artifactId>wick</artifactId>
  <version>0.1.0</version>
  <description>A light coding agent for terminals over SSH and on phones</description>
  <licenses>
    <license><name>MIT</name></license>
  </licenses>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <skipTests>false</skipTests>
    <tests.needingPeers>**/*PeerIT.java</tests.needingPeers>
    <failOnWarning>true</failOnWarning>
    <okhttp.version>5.5.1</okhttp.version>
    <commonmark.version>0.33.0</commonmark.version>
    <!-- The newest releases of these two that run on JDK 17. -->
    <errorprone.version>2.42.0</errorprone.version>
    <checkstyle.version>12.3.1</checkstyle.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId><artifactId>junit-bom</artifactId><version>5.14.5</version>
        <type>pom</type><scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency><groupId>com.googlecode.lanterna</groupId><artifactId>lanterna</artifactId><version>3.1.5</version></dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-core</artifactId><version>2.23.0</version></dependency>
    <dependency><groupId>com.squareup.okhttp3</groupId><artifactId>okhttp-jvm</artifactId><version>${okhttp.version}</version></dependency>
    <dependency><groupId>info.picocli</groupId><artifactId>picocli</artifactId><version>4.7.7</version></dependency>
    <dependency><groupId>org.commonmark</groupId><artifactId>commonmark</artifactId><version>${commonmark.version}</version></dependency>
    <dependency><groupId>org.commonmark</groupId><artifactId>commonmark-ext-gfm-tables</artifactId><version>${commonmark.version}</version></dependency>
    <dependency><groupId>org.commonmark</groupId><artifactId>commonmark-ext-gfm-strikethrough</artifactId><version>${commonmark.version}</version></dependency>
    <dependency><groupId>io.github.java-diff-utils</groupId><artifactId>java-diff-utils</artifactId><version>4.18</version></dependency>
    <dependency><groupId>com.google.re2j</groupId><artifactId>re2j</artifactId><version>1.8</version></dependency>
    <dependency><groupId>org.jsoup</groupId><artifactId>jsoup</artifactId><version>1.24.1</version></dependency>
    <dependency><groupId>org.jspecify</groupId><artifactId>jspecify</artifactId><version>1.0.1</version><scope>provided</scope></dependency>
    <dependency><groupId>org.ow2.asm</groupId><artifactId>asm-commons</artifactId><version>9.9.1</version><scope>provided</scope></dependency>

    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.assertj</groupId><artifactId>assertj-core</artifactId><version>3.27.7</version><scope>test</scope></dependency>
    <dependency><groupId>com.squareup.okhttp3</groupId><artifactId>mockwebserver3</artifactId><version>${okhttp.version}</version><scope>test</scope></dependency>
    <dependency><groupId>com.squareup.okhttp3</groupId><artifactId>okhttp-tls</artifactId><version>${okhttp.version}</version><scope>test</scope></dependency>
    <dependency><groupId>net.jqwik</groupId><artifactId>jqwik</artifactId><version>1.9.3</version><scope>test</scope></dependency>
    <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><version>1.5.1</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <resources>
      <resource><directory>src/main/resources</directory></resource>
      <resource><directory>themes</directory><targetPath>dev/wick/themes</targetPath></resource>
      <resource><directory>.</directory><includes><include>LICENSE</include></includes><targetPath>META-INF/wick</targetPath></resource>
    </resources>
    <plugins>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.5.0</version></plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <!-- Indy string concatenation spins up method handles at start-up. -->
          <compilerArgs><arg>-XDstringConcat=inline</arg></compilerArgs>
        </configuration>
        <executions>
          <execution><id>default-compile</id><configuration><release>17</release></configuration></execution>
          <execution><id>default-testCompile</id><configuration><release>17</release></configuration></execution>
          <!-- A compilation of its own, so that building wick never depends on Error Prone knowing the JDK. -->
          <execution>
            <id>type-check</id>
            <phase>test</phase>
            <goals><goal>compile</goal></goals>
            <configuration>
              <skipMain>${skipTests}</skipMain>
              <outputDirectory>${project.build.directory}/type-check</outputDirectory>
              <showWarnings>true</showWarnings>
              <failOnWarning>${failOnWarning}</failOnWarning>
              <!-- Under "release", nothing can silence the warning about sun.misc.Signal, the only way to SIGWINCH. -->
              <forceLegacyJavacApi>true</forceLegacyJavacApi>
              <source>17</source>
              <target>17</target>
              <compilerArgs>
                <arg>-XDignore.symbol.file</arg>
                <arg>-Xlint:all,-options,-processing</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-Xplugin:ErrorProne -Xep:ArrayRecordComponent:OFF -Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path><groupId>com.google.errorprone</groupId><artifactId>error_prone_core</artifactId><version>${errorprone.version}</version></path>
                <path><groupId>com.uber.nullaway</groupId><artifactId>nullaway</artifactId><version>0.14.4</version></path>
              </annotationProcessorPaths>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.6</version>
        <configuration>
          <environmentVariables><LC_ALL>C.UTF-8</LC_ALL></environmentVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>${project.build.directory}/wick-whole.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>dev/wick/build/**</exclude>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/proguard/**</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>META-INF/services/**</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>**/*.kotlin_*</exclude>
                    <exclude>multilang/**</exclude>
                    <!-- Only cookies need it, and wick keeps none. -->
                    <exclude>**/PublicSuffixDatabase.list</exclude>
                    <exclude>*-theme.properties</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>org.commonmark:commonmark-ext-*</artifact>
                  <excludes><exclude>META-INF/LICENSE.txt</exclude></excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.wick.Main</mainClass>
                  <manifestEntries><Implementation-Version>${project.version}</Implementation-Version></manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <dependencies>
          <dependency><groupId>com.guardsquare</groupId><artifactId>proguard-base</artifactId><version>7.8.2</version></dependency>
        </dependencies>
        <executions>
          <execution>
            <id>launcher</id>
            <phase>package</phase>
            <goals><goal>run</goal></goals>
            <configuration>
              <target xmlns:if="ant:if" xmlns:unless="ant:unless">
                <java classname="dev.wick.build.Prelinker" classpathref="maven.compile.classpath" fork="true" failonerror="true">
                  <arg line="target/wick-whole.jar target/wick-prelinked.jar"/>
                </java>
                <!-- ProGuard reads the JDK from its jmods, which some JDKs lack. The whole jar works the same. -->
                <condition property="notShrunk">
                  <or><isset property="noShrink"/><not><available file="${java.home}/jmods/java.base.jmod"/></not></or>
                </condition>
                <delete file="target/wick.jar"/>
                <java unless:set="notShrunk" classname="proguard.ProGuard" classpathref="maven.plugin.classpath" fork="true"
                      resultproperty="shrinkStatus" outputproperty="shrinkOutput">
                  <jvmarg value="-XX:TieredStopAtLevel=1"/>
                  <arg value="@src/build/shrink.pro"/>
                  <arg value="-injars target/wick-prelinked.jar"/>
                  <arg value="-outjars target/wick.jar"/>
                  <arg value="-libraryjars &lt;java.home&gt;/jmods(java.base.jmod,java.logging.jmod,java.desktop.jmod,jdk.unsupported.jmod;!**.jar;!module-info.class)"/>
                </java>
                <fail unless:set="notShrunk" message="ProGuard failed. Fix the cause below, or build the whole jar with -DnoShrink.${line.separator}${shrinkOutput}">
                  <condition><not><equals arg1="${shrinkStatus}" arg2="0"/></not></condition>
                </fail>
                <!-- Only the level "error" shows under "mvn -q". -->
                <echo if:set="notShrunk" unless:set="noShrink" level="error"
                      message="This JDK has no jmods folder, so ProGuard was skipped. target/wick.jar works, but is twice its usual size."/>
                <copy if:set="notShrunk" file="target/wick-prelinked.jar" tofile="target/wick.jar" overwrite="true"/>
                <copy file="src/main/sh/wick" todir="target" overwrite="true"/>
                <chmod file="target/wick" perm="755"/>
                <java classname="dev.wick.cli.Manuals" classpath="target/wick-whole.jar" fork="true" failonerror="true">
                  <arg value="target/manuals"/>
                </java>
                <!-- Laid out like a prefix, so that it can be unpacked into ~/.local or Termux's $PREFIX. -->
                <property name="top" value="wick-${project.version}"/>
                <delete file="target/${top}.tar.gz"/>
                <tar destfile="target/${top}.tar.gz" compression="gzip" longfile="posix">
                  <tarfileset file="target/wick" prefix="${top}/bin" filemode="755"/>
                  <tarfileset file="target/wick.jar" prefix="${top}/share/wick"/>
                  <tarfileset file="target/manuals/wick.1" prefix="${top}/share/man/man1"/>
                  <tarfileset file="target/manuals/wick.bash" fullpath="${top}/share/bash-completion/completions/wick"/>
                  <tarfileset dir="." includes="README.md,LICENSE,docs/*" prefix="${top}/share/doc/wick"/>
                  <mappedresources>
                    <zipfileset src="target/wick.jar" includes="META-INF/**" excludes="**/MANIFEST.MF,META-INF/wick/**,**/*.class"/>
                    <globmapper from="META-INF/*" to="${top}/share/doc/wick/licenses/*"/>
                  </mappedresources>
                </tar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.6</version>
        <configuration>
          <excludes><exclude>${tests.needingPeers}</exclude></excludes>
          <systemPropertyVariables><wick.version>${project.version}</wick.version></systemPropertyVariables>
          <environmentVariables><LC_ALL>C.UTF-8</LC_ALL></environmentVariables>
        </configuration>
        <executions>
          <execution><goals><goal>integration-test</goal><goal>verify</goal></goals></execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java><palantirJavaFormat><version>2.103.0</version></palantirJavaFormat></java>
        </configuration>
        <executions>
          <execution><phase>verify</phase><goals><goal>check</goal></goals></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <version>3.6.0</version>
        <dependencies>
          <dependency><groupId>com.puppycrawl.tools</groupId><artifactId>checkstyle</artifactId><version>${checkstyle.version}</version></dependency>
        </dependencies>
        <configuration>
          <configLocation>src/build/checkstyle.xml</configLocation>
          <includeTestSourceDirectory>true</includeTestSourceDirectory>
          <includeResources>false</includeResources>
          <includeTestResources>false</includeTestResources>
        </configuration>
        <executions>
          <execution><phase>verify</phase><goals><goal>check</goal></goals></execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Also tests against other people's MCP servers and Telegram emulator, which src/build/peers installs. -->
    <profile>
      <id>peers</id>
      <properties><tests.needingPeers>none</tests.needingPeers></properties>
    </profile>
  </profiles>
</project>
