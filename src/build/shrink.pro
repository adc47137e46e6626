# Removes the library code that wick never reaches, and shortens the names of the libraries' fields and methods. Class
# names and line numbers stay, so traces stay readable. Lanterna keeps every name, so that another can replace it.
-keepnames class **
-keepnames class com.googlecode.lanterna.** { *; }
-dontoptimize
-dontnote
-keepattributes SourceFile,LineNumberTable,Record
-keep class !dev.wick.Manuals*,dev.wick.** { *; }
-keepclassmembers enum * { public static **[] values(); public static ** valueOf(java.lang.String); }
# Optional integrations that the libraries probe for.
-dontwarn okhttp3.internal.platform.**,okhttp3.internal.graal.**,org.codehaus.mojo.animal_sniffer.**
-dontwarn org.jetbrains.annotations.**,org.jspecify.**,com.googlecode.lanterna.terminal.win32.**
-dontwarn com.fasterxml.jackson.core.internal.shaded.**
-dontwarn kotlin.**
