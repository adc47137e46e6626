# A second run, over the libraries alone, because ProGuard keeps an attribute either in every class or in none.
# Their lines in a trace still name the source file, but lose its line number.
-dontshrink
-dontoptimize
-dontnote
-dontwarn
-keepnames class ** { *; }
-keepattributes SourceFile
# Without these, the JVM would not show wick's annotations to picocli.
-keepattributes RuntimeVisibleAnnotations,AnnotationDefault
