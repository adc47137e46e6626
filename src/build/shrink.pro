# Removes the library code that wick never reaches. Nothing is renamed, so every line of a trace in crash.log can be read.
# Unlike -dontobfuscate, this still drops the attributes that are not listed below.
-keepnames class ** { *; }
-dontoptimize
# picocli is compiled for Java 5, whose classes the JVM verifies at every start, even from the class-data archive.
# A newer version gets them stack frames, so they are verified once, when the archive is made.
-target 17
-dontnote
-keepattributes SourceFile,LineNumberTable,Record,Signature,PermittedSubclasses
-keep class !dev.wick.cli.Manuals*,dev.wick.** { *; }
-keepclassmembers enum * { public static **[] values(); public static ** valueOf(java.lang.String); }
# Optional integrations that the libraries probe for.
-dontwarn okhttp3.internal.platform.**,okhttp3.internal.graal.**,org.codehaus.mojo.animal_sniffer.**
-dontwarn org.jetbrains.annotations.**,org.jspecify.**,com.googlecode.lanterna.terminal.win32.**
-dontwarn com.fasterxml.jackson.core.internal.shaded.**
-dontwarn kotlin.**
