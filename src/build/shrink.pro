# Removes the library code that wick never reaches, and shortens the libraries' names within their packages. wick keeps
# its names, so that traces stay readable, and Lanterna keeps its own, so that another version can replace it.
-keeppackagenames
-dontusemixedcaseclassnames
-keepnames class com.googlecode.lanterna.** { *; }
-keepnames class * extends java.lang.Throwable
-dontoptimize
-dontnote
-keepattributes SourceFile,LineNumberTable,Record,Signature,PermittedSubclasses
-keep class !dev.wick.cli.Manuals*,dev.wick.** { *; }
-keepclassmembers enum * { public static **[] values(); public static ** valueOf(java.lang.String); }
# Optional integrations that the libraries probe for.
-dontwarn okhttp3.internal.platform.**,okhttp3.internal.graal.**,org.codehaus.mojo.animal_sniffer.**
-dontwarn org.jetbrains.annotations.**,org.jspecify.**,com.googlecode.lanterna.terminal.win32.**
-dontwarn com.fasterxml.jackson.core.internal.shaded.**
-dontwarn kotlin.**
