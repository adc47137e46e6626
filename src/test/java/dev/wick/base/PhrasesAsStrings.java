package dev.wick.base;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds where Java would turn a phrase into a string by itself, which gives English in every language. */
final class PhrasesAsStrings extends TreePathScanner<Void, Void> {
    private static final Pattern CALLS_TO_STRING =
            Pattern.compile("print|println|printf|append|valueOf|format|formatted|toString");

    private final Trees trees;
    private final Consumer<String> found;

    PhrasesAsStrings(Trees trees, Consumer<String> found) {
        this.trees = trees;
        this.found = found;
    }

    @Override
    public Void visitBinary(BinaryTree sum, Void none) {
        if (sum.getKind() == Tree.Kind.PLUS) {
            check(sum.getLeftOperand());
            check(sum.getRightOperand());
        }
        return super.visitBinary(sum, none);
    }

    @Override
    public Void visitCompoundAssignment(CompoundAssignmentTree sum, Void none) {
        check(sum.getExpression());
        return super.visitCompoundAssignment(sum, none);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Void none) {
        if (call.getMethodSelect() instanceof MemberSelectTree method
                && CALLS_TO_STRING.matcher(method.getIdentifier()).matches()) {
            call.getArguments().forEach(this::check);
            check(method.getExpression());
        }
        return super.visitMethodInvocation(call, none);
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree reference, Void none) {
        if (CALLS_TO_STRING.matcher(reference.getName()).matches()) {
            check(reference);
        }
        return super.visitMemberReference(reference, none);
    }

    /** A phrase, a collection of them, or a function that takes one. */
    private void check(Tree value) {
        String type = String.valueOf(trees.getTypeMirror(new TreePath(getCurrentPath(), value)));
        if (type.contains(Phrase.class.getName())) {
            found.accept("a phrase becomes English, so use tr or english(): " + value);
        }
    }
}
