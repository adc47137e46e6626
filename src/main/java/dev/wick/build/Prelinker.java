package dev.wick.build;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/**
 * Turns wick's lambdas and the {@code equals} and {@code hashCode} of its records into ordinary bytecode. javac leaves
 * both for the JVM to link at first use, which no class-data archive saves. It also puts wick's JSON tables into a class.
 * The program means the same without this step, and only starts more slowly.
 */
public final class Prelinker {
    private Prelinker() {}

    /** Takes the jar to read and the jar to write. */
    public static void main(String[] arguments) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        try (ZipInputStream in = new ZipInputStream(Files.newInputStream(Path.of(arguments[0])))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                files.put(entry.getName(), in.readAllBytes());
            }
        }
        files.putAll(prelinked(files));
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(Path.of(arguments[1])))) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                out.putNextEntry(new ZipEntry(file.getKey()));
                out.write(file.getValue());
            }
        }
    }

    /** The new form of each of wick's class files among {@code files}, and the classes that they now need, by path. */
    static Map<String, byte[]> prelinked(Map<String, byte[]> files) {
        Map<String, ClassNode> classes = new TreeMap<>();
        files.forEach((path, bytes) -> {
            if (path.startsWith("dev/wick/") && path.endsWith(".class")) {
                ClassNode type = new ClassNode();
                new ClassReader(bytes).accept(type, 0);
                classes.put(type.name, type);
            }
        });
        classes.values().forEach(RecordMethods::spellOut);
        EmbeddedJson.addTo(classes, files);
        Map<String, byte[]> result = new TreeMap<>();
        for (LambdaClass lambdas : LambdaSites.rewrite(classes)) {
            result.put(lambdas.name() + ".class", lambdas.bytes());
        }
        classes.forEach((name, type) -> {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            type.accept(writer);
            result.put(name + ".class", writer.toByteArray());
        });
        return result;
    }
}
