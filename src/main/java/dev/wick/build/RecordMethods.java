package dev.wick.build;

import static org.objectweb.asm.Opcodes.F_SAME;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Writes out the {@code equals} and {@code hashCode} that javac gives a record. */
record RecordMethods(GeneratorAdapter code, Type self, List<Handle> fields) {
    private static final Type OBJECTS = Type.getType(Objects.class);

    static void spellOut(ClassNode type) {
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (instruction instanceof InvokeDynamicInsnNode site
                        && site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods")
                        && !site.name.equals("toString")) {
                    replace(type, method, site);
                }
            }
        }
    }

    private static void replace(ClassNode type, MethodNode method, InvokeDynamicInsnNode site) {
        method.instructions.clear();
        method.localVariables = null;
        // The class and the components' names come before their getters.
        List<Handle> fields =
                Stream.of(site.bsmArgs).skip(2).map(Handle.class::cast).toList();
        RecordMethods writer = new RecordMethods(
                new GeneratorAdapter(method, method.access, method.name, method.desc),
                Type.getObjectType(type.name),
                fields);
        if (site.name.equals("equals")) {
            writer.writeEquals();
        } else {
            writer.writeHashCode();
        }
    }

    private void writeEquals() {
        Label differs = new Label();
        code.loadArg(0);
        code.instanceOf(self);
        code.ifZCmp(GeneratorAdapter.EQ, differs);
        for (Handle field : fields) {
            code.loadThis();
            getBoxed(field);
            code.loadArg(0);
            code.checkCast(self);
            getBoxed(field);
            code.invokeStatic(OBJECTS, Method.getMethod("boolean equals(Object, Object)"));
            code.ifZCmp(GeneratorAdapter.EQ, differs);
        }
        code.push(true);
        code.returnValue();
        code.mark(differs);
        code.getDelegate().visitFrame(F_SAME, 0, null, 0, null); // the adapter itself takes only whole frames
        code.push(false);
        code.returnValue();
    }

    private void writeHashCode() {
        code.push(0);
        for (Handle field : fields) {
            code.push(31);
            code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
            code.loadThis();
            getBoxed(field);
            code.invokeStatic(OBJECTS, Method.getMethod("int hashCode(Object)"));
            code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
        }
        code.returnValue();
    }

    /** A box compares and hashes as a record must, even for NaN and negative zero. */
    private void getBoxed(Handle field) {
        code.getField(self, field.getName(), Type.getType(field.getDesc()));
        code.valueOf(Type.getType(field.getDesc()));
    }
}
