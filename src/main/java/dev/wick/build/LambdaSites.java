package dev.wick.build;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes each place that creates a lambda call a {@link LambdaClass} instead. What it cannot be sure of, it leaves. */
final class LambdaSites {
    private final Map<String, ClassNode> classes;
    private final Map<String, LambdaClass> byPackageAndInterface = new TreeMap<>();

    private LambdaSites(Map<String, ClassNode> classes) {
        this.classes = classes;
    }

    /** Changes {@code classes}, which are keyed by name, and returns the classes to add to them. */
    static Collection<LambdaClass> rewrite(Map<String, ClassNode> classes) {
        LambdaSites sites = new LambdaSites(classes);
        classes.values().forEach(host -> host.methods.forEach(method -> sites.rewrite(host, method)));
        return sites.byPackageAndInterface.values();
    }

    private void rewrite(ClassNode host, MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            // A serializable lambda, or one with several interfaces, has another bootstrap method.
            if (instruction instanceof InvokeDynamicInsnNode site
                    && site.bsm.getName().equals("metafactory")
                    && openToPackage((Handle) site.bsmArgs[1])) {
                method.instructions.insert(site, classFor(host, site).add(site));
                method.instructions.remove(site);
            }
        }
    }

    private LambdaClass classFor(ClassNode host, InvokeDynamicInsnNode site) {
        String folder = host.name.substring(0, host.name.lastIndexOf('/') + 1);
        return byPackageAndInterface.computeIfAbsent(
                folder + Type.getReturnType(site.desc) + site.bsmArgs[0],
                key -> new LambdaClass(folder + "Lambdas" + byPackageAndInterface.size(), site));
    }

    /** Lets the package call {@code target}, unless a subclass could then override it. */
    private boolean openToPackage(Handle target) {
        ClassNode owner = classes.get(target.getOwner());
        if (owner == null) {
            return true;
        }
        for (MethodNode method : owner.methods) {
            if (method.name.equals(target.getName())
                    && method.desc.equals(target.getDesc())
                    && (method.access & ACC_PRIVATE) != 0) {
                if ((owner.access & ACC_FINAL) == 0 && (method.access & ACC_STATIC) == 0) {
                    return false;
                }
                method.access = (method.access & ~ACC_PRIVATE) | ((owner.access & ACC_INTERFACE) != 0 ? ACC_PUBLIC : 0);
            }
        }
        return true;
    }
}
