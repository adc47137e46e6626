package dev.wick.build;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.V17;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * One class for all the lambdas of a package that implement one interface; a class for each would fill the jar. An
 * instance holds a lambda's number and the values that it captured, and its method switches on the number.
 */
final class LambdaClass {
    private static final Type OBJECT = Type.getType(Object.class);
    private static final Method CONSTRUCTOR = Method.getMethod("void <init>()");

    private final Type self;
    private final Type implemented;
    private final Method method;
    private final List<InvokeDynamicInsnNode> sites = new ArrayList<>();
    private final Set<Method> factories = new LinkedHashSet<>();
    private int mostCaptured;

    /** Implements the interface of {@code example}. */
    LambdaClass(String name, InvokeDynamicInsnNode example) {
        this.self = Type.getObjectType(name);
        this.implemented = Type.getReturnType(example.desc);
        this.method = new Method(example.name, ((Type) example.bsmArgs[0]).getDescriptor());
    }

    String name() {
        return self.getInternalName();
    }

    /** Takes in the lambda of {@code site}, and returns instructions with the same effect on the stack. */
    InsnList add(InvokeDynamicInsnNode site) {
        Type[] captured = Type.getArgumentTypes(site.desc);
        Stream<Type> erased = Stream.of(captured).map(type -> isPrimitive(type) ? type : OBJECT);
        Method factory = new Method(
                "of",
                implemented,
                Stream.concat(erased, Stream.of(Type.INT_TYPE)).toArray(Type[]::new));
        InsnList call = new InsnList();
        call.add(new LdcInsnNode(sites.size()));
        call.add(new MethodInsnNode(INVOKESTATIC, name(), factory.getName(), factory.getDescriptor()));
        sites.add(site);
        factories.add(factory);
        mostCaptured = Math.max(mostCaptured, captured.length);
        return call;
    }

    byte[] bytes() {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        String[] interfaces = {implemented.getInternalName()};
        writer.visit(V17, ACC_FINAL | ACC_SYNTHETIC, name(), null, OBJECT.getInternalName(), interfaces);
        // Final, so that a lambda is as safe to hand to another thread as the JVM's own.
        writer.visitField(ACC_PRIVATE | ACC_FINAL, "number", "I", null, null);
        for (int i = 0; i < mostCaptured; i++) {
            writer.visitField(ACC_PRIVATE | ACC_FINAL, "value" + i, OBJECT.getDescriptor(), null, null);
        }
        writeConstructor(new GeneratorAdapter(ACC_PRIVATE, constructor(), null, null, writer));
        factories.forEach(factory -> writeFactory(new GeneratorAdapter(ACC_STATIC, factory, null, null, writer)));
        writeSwitch(new GeneratorAdapter(ACC_PUBLIC, method, null, null, writer));
        return writer.toByteArray();
    }

    private Method constructor() {
        return new Method("<init>", "(" + OBJECT.getDescriptor().repeat(mostCaptured) + "I)V");
    }

    private void writeConstructor(GeneratorAdapter code) {
        code.loadThis();
        code.invokeConstructor(OBJECT, CONSTRUCTOR);
        for (int i = 0; i <= mostCaptured; i++) {
            code.loadThis();
            code.loadArg(i);
            code.putField(self, i < mostCaptured ? "value" + i : "number", code.getArgumentTypes()[i]);
        }
        code.returnValue();
        code.endMethod();
    }

    private void writeFactory(GeneratorAdapter code) {
        int captured = code.getArgumentTypes().length - 1;
        code.newInstance(self);
        code.dup();
        for (int i = 0; i < mostCaptured; i++) {
            if (i < captured) {
                code.loadArg(i);
                code.valueOf(code.getArgumentTypes()[i]);
            } else {
                code.push((String) null);
            }
        }
        code.loadArg(captured);
        code.invokeConstructor(self, constructor());
        code.returnValue();
        code.endMethod();
    }

    private void writeSwitch(GeneratorAdapter code) {
        Label[] cases = Stream.generate(Label::new).limit(sites.size()).toArray(Label[]::new);
        code.loadThis();
        code.getField(self, "number", Type.INT_TYPE);
        code.visitTableSwitchInsn(0, cases.length - 1, cases[0], cases);
        for (int number = 0; number < cases.length; number++) {
            code.mark(cases[number]);
            writeCall(code, sites.get(number));
        }
        code.endMethod();
    }

    /** Calls the lambda's body with the captured values and then the arguments, as {@code LambdaMetafactory} would. */
    private void writeCall(GeneratorAdapter code, InvokeDynamicInsnNode site) {
        Handle body = (Handle) site.bsmArgs[1];
        Type owner = Type.getObjectType(body.getOwner());
        boolean constructs = body.getTag() == H_NEWINVOKESPECIAL;
        List<Type> wanted = new ArrayList<>(List.of(Type.getArgumentTypes(body.getDesc())));
        if (constructs) {
            code.newInstance(owner);
            code.dup();
        } else if (body.getTag() != H_INVOKESTATIC) {
            wanted.add(0, owner);
        }
        int captured = Type.getArgumentCount(site.desc);
        Type[] declared = ((Type) site.bsmArgs[2]).getArgumentTypes();
        for (int i = 0; i < captured; i++) {
            code.loadThis();
            code.getField(self, "value" + i, OBJECT);
            convert(code, OBJECT, wanted.get(i));
        }
        for (int i = 0; i < declared.length; i++) {
            code.loadArg(i);
            convert(code, method.getArgumentTypes()[i], declared[i]);
            convert(code, declared[i], wanted.get(captured + i));
        }
        code.visitMethodInsn(opcodeOf(body), body.getOwner(), body.getName(), body.getDesc(), body.isInterface());
        if (!method.getReturnType().equals(Type.VOID_TYPE)) {
            convert(code, constructs ? owner : Type.getReturnType(body.getDesc()), method.getReturnType());
        }
        code.returnValue();
    }

    private static int opcodeOf(Handle body) {
        return switch (body.getTag()) {
            case H_INVOKESTATIC -> INVOKESTATIC;
            case H_INVOKEINTERFACE -> INVOKEINTERFACE;
            case H_NEWINVOKESPECIAL -> INVOKESPECIAL;
            default -> INVOKEVIRTUAL;
        };
    }

    private static void convert(GeneratorAdapter code, Type from, Type to) {
        if (from.equals(to)) {
            return;
        }
        if (isPrimitive(from) && isPrimitive(to)) {
            code.cast(from, to);
        } else if (isPrimitive(from)) {
            code.valueOf(from);
        } else if (isPrimitive(to) && from.equals(Type.getType(Character.class))) {
            code.unbox(Type.CHAR_TYPE); // the one box that widens and is no Number
            code.cast(Type.CHAR_TYPE, to);
        } else if (isPrimitive(to)) {
            code.unbox(to);
        } else {
            code.checkCast(to);
        }
    }

    private static boolean isPrimitive(Type type) {
        return type.getSort() < Type.ARRAY;
    }
}
