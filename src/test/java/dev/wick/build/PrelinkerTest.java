package dev.wick.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

class PrelinkerTest {
    private static final Path TEST_CLASSES = Path.of("target/test-classes");

    @Test
    void everyShapeOfLambdaAndRecordMeansWhatItDid() throws Exception {
        Class<?> samples = new Loader(prelinked(TEST_CLASSES, "/Samples")).loadClass(Samples.class.getName());
        assertThat(samples).isNotEqualTo(Samples.class);
        assertThat(((Callable<?>) samples.getConstructor().newInstance()).call())
                .isEqualTo(new Samples().call());
    }

    @Test
    void onlyWhatIsRareOrUnsafeToChangeIsLeftToTheJvm() throws IOException {
        assertThat(prelinked(TEST_CLASSES, "/Samples").values().stream().flatMap(PrelinkerTest::dynamicCalls))
                .containsExactlyInAnyOrder(
                        "Samples.leftAlone",
                        "Samples.$deserializeLambda$",
                        "Samples$Base.named",
                        "Samples$Everything.toString",
                        "Samples$Nothing.toString");
    }

    @Test
    void theJvmVerifiesAllOfWickAfterwards() throws Exception {
        Map<String, byte[]> files = prelinked(Path.of("target/classes"), "/dev/wick/");
        Loader loader = new Loader(files);
        assertThat(files).containsKey("dev/wick/Main.class");
        for (String path : files.keySet()) {
            // Listing the methods links, and so verifies, a class without initialising it.
            Class<?> type = loader.loadClass(path.replace(".class", "").replace('/', '.'));
            assertThat(type.getDeclaredMethods()).allMatch(method -> method.getDeclaringClass() == type);
        }
    }

    @Test
    void jsonFilesAreEmbeddedWithTheirMeaningAndOtherFilesAreStillRead() throws Exception {
        Method text = new Loader(prelinked(Path.of("target/classes"), "/dev/wick/"))
                .loadClass(Resources.class.getName())
                .getMethod("text", String.class);
        for (String name : List.of("models.json", "themes/dark.json", "demo.json")) {
            assertThat((String) text.invoke(null, name)).doesNotContain("\n");
            assertThat(Json.parse((String) text.invoke(null, name))).isEqualTo(Resources.json(name));
        }
        assertThat(text.invoke(null, "prelude.sh")).isEqualTo(Resources.text("prelude.sh"));
    }

    private static Map<String, byte[]> prelinked(Path folder, String partOfPath) throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                if (path.toString().contains(partOfPath)) {
                    files.put(folder.relativize(path).toString(), Files.readAllBytes(path));
                }
            }
        }
        return Prelinker.prelinked(files);
    }

    private static Stream<String> dynamicCalls(byte[] classFile) {
        ClassNode type = new ClassNode();
        new ClassReader(classFile).accept(type, 0);
        return type.methods.stream()
                .filter(method ->
                        Stream.of(method.instructions.toArray()).anyMatch(InvokeDynamicInsnNode.class::isInstance))
                .map(method -> type.name.replace("dev/wick/build/", "") + "." + method.name);
    }

    /** Prefers the given class files to those on the class path. */
    private static final class Loader extends ClassLoader {
        private final Map<String, byte[]> files;

        Loader(Map<String, byte[]> files) {
            super(PrelinkerTest.class.getClassLoader());
            this.files = files;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = files.get(name.replace('.', '/') + ".class");
            if (bytes == null) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }
}
