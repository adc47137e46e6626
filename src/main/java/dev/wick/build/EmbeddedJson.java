package dev.wick.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.objectweb.asm.Opcodes.F_SAME;

import dev.wick.base.Json;
import dev.wick.base.JsonException;
import dev.wick.base.Resources;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes {@link Resources#text} answer for each JSON file with a constant, free of comments and spaces. Constants come from
 * the class-data archive, so a start need not open the jar, whose index is slow to read.
 */
final class EmbeddedJson {
    private static final String FOLDER = "dev/wick/";

    private EmbeddedJson() {}

    static void addTo(Map<String, ClassNode> classes, Map<String, byte[]> files) {
        ClassNode resources = classes.get(Type.getInternalName(Resources.class));
        if (resources != null) {
            resources.methods.stream()
                    .filter(method -> method.name.equals("text"))
                    .forEach(method -> method.instructions.insert(answers(method, files).instructions));
        }
    }

    /** For each file: {@code if (name.equals("models.json")) return "{...}";} */
    private static MethodNode answers(MethodNode text, Map<String, byte[]> files) {
        MethodNode answers = new MethodNode();
        GeneratorAdapter code = new GeneratorAdapter(answers, text.access, text.name, text.desc);
        files.forEach((path, bytes) -> {
            if (path.startsWith(FOLDER) && path.endsWith(".json")) {
                Label next = new Label();
                code.loadArg(0);
                code.push(path.substring(FOLDER.length()));
                code.invokeVirtual(Type.getType(String.class), Method.getMethod("boolean equals(Object)"));
                code.ifZCmp(GeneratorAdapter.EQ, next);
                code.push(compact(path, bytes));
                code.returnValue();
                code.mark(next);
                answers.visitFrame(F_SAME, 0, null, 0, null);
            }
        });
        return answers;
    }

    private static String compact(String path, byte[] json) {
        try {
            return Json.parseRelaxed(new String(json, UTF_8)).toString();
        } catch (JsonException e) {
            throw new IllegalStateException(path + ":" + e.line(), e);
        }
    }
}
