# Removes the library code that wick never reaches. Names and line numbers stay, so traces stay readable.
-keepnames class ** { *; }
-dontoptimize
-dontnote
-keepattributes SourceFile,LineNumberTable,Signature,InnerClasses,EnclosingMethod,Record,PermittedSubclasses
-keep class dev.wick.** { *; }
-keepclassmembers enum * { public static **[] values(); public static ** valueOf(java.lang.String); }
# Optional integrations that the libraries probe for.
-dontwarn okhttp3.internal.platform.**,okhttp3.internal.graal.**,org.codehaus.mojo.animal_sniffer.**
-dontwarn org.jetbrains.annotations.**,org.jspecify.**,com.googlecode.lanterna.terminal.win32.**
-dontwarn com.fasterxml.jackson.core.internal.shaded.**
-dontwarn kotlin.**
