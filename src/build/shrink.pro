# Removes the code that wick never reaches, and shortens the names that a trace in crash.log does not need.
# target/wick.map lists the names that were changed.
# picocli is compiled for Java 5, whose classes the JVM verifies at every start, even from the class-data archive.
# A newer version gets them stack frames, so they are verified once, when the archive is made.
-target 17
-dontnote
-keepattributes SourceFile,LineNumberTable,Record,Signature,PermittedSubclasses,RuntimeVisibleAnnotations,AnnotationDefault

-keepclasseswithmembers class !dev.wick.cli.Manuals,dev.wick.** { public static void main(java.lang.String[]); }
# wick's classes and methods keep the names that they have in the source. Fields and lambdas get short ones.
-keepnames class !dev.wick.**.Lambdas*,dev.wick.** { !synthetic <methods>; }
# RecordCodec reads and builds records by reflection.
-keep class dev.wick.** extends java.lang.Record { <fields>; <init>(...); public <methods>; }
-keepclassmembers enum * { public static **[] values(); public static ** valueOf(java.lang.String); }
# picocli reads the annotations, fills the fields and makes the converters by reflection.
-keep @interface picocli.** { *; }
-keep class dev.wick.cli.Options**,dev.wick.cli.OptionValues$*,dev.wick.cli.McpCommand$* { <init>(); }
-keepclassmembers class dev.wick.cli.** { @picocli.** <fields>; @picocli.** <methods>; }
# Messages name exceptions.
-keepnames class * extends java.lang.Throwable
# Lanterna's licence lets a user put another copy in its place.
-keepnames class com.googlecode.lanterna.** { *; }
-repackageclasses lib
-dontusemixedcaseclassnames

# OkHttp sets up every security provider only to ask whether the first is Conscrypt or the like, which wick never installs.
# These rules answer for it, and let ProGuard change the code of no other class.
-optimizations code/simplification/advanced,code/removal/advanced,code/removal/simple,method/propagation/returnvalue
-keep,allowshrinking,allowobfuscation,includecode class !okhttp3.internal.platform.PlatformRegistry,** { *; }
-assumevalues class okhttp3.internal.platform.PlatformRegistry { boolean is*Preferred() return false; }
-assumenosideeffects class okhttp3.internal.platform.PlatformRegistry { boolean is*Preferred(); }

# Optional integrations that the libraries probe for.
-dontwarn okhttp3.internal.platform.**,okhttp3.internal.graal.**,org.codehaus.mojo.animal_sniffer.**
-dontwarn org.jetbrains.annotations.**,org.jspecify.**,com.googlecode.lanterna.terminal.win32.**
-dontwarn kotlin.**
-dontwarn com.fasterxml.jackson.core.internal.shaded.**
