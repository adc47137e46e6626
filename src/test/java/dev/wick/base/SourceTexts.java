package dev.wick.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Reads wick's source, and finds the patterns that the catalogues must hold and the English that bypasses them. */
final class SourceTexts extends TreeScanner<Void, Boolean> {
    /** The fields of the data files whose strings go through {@link Phrase#fromData}. */
    private static final Map<String, Set<String>> DATA_FIELDS = Map.ofEntries(
            Map.entry("dangers.json", Set.of("why")),
            Map.entry("demo.json", Set.of("task", "thinking", "text", "derailed", "finished")),
            Map.entry("servers.json", Set.of("advice")),
            Map.entry("wordings.json", Set.of("advice")));

    /**
     * Much of the English here is for the model. People get text from these packages only as a {@link Phrase}, so only what is
     * put into one is checked.
     */
    private static final Pattern SPEAKS_TO_MODELS =
            Pattern.compile("^(agent|build|demo|knowledge|mcp|policy|provider|session|tool)/");

    private static final Pattern PROSE =
            Pattern.compile("(?<![\\w/.-])[A-Za-z]{2,}[,:]? [a-z]{2,}|^[A-Z][a-z]+[.?!…]$|^ [a-z]{2,} ?$");

    /** Their arguments are regular expressions, names of threads, or reports of a fault in wick. */
    private static final Pattern NOT_FOR_PEOPLE = Pattern.compile(
            "Pattern.compile|.*\\.(matches|replaceAll|replaceFirst)|Threads\\..*|requireNonNull|Illegal\\w+Exception");

    /** Each pattern, with the first file that uses it. */
    final Map<String, String> patterns = new LinkedHashMap<>();

    final List<String> bypasses = new ArrayList<>();
    private String file = "";

    static SourceTexts ofWick() throws IOException {
        SourceTexts texts = new SourceTexts();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            texts.read(files.filter(file -> file.toString().endsWith(".java"))
                    .sorted()
                    .toList());
        }
        new TreeMap<>(DATA_FIELDS).forEach((name, fields) -> texts.readData(name, Resources.json(name), fields, false));
        return texts;
    }

    void read(List<Path> sources) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            JavacTask task = (JavacTask) compiler.getTask(
                    null,
                    files,
                    warning -> {},
                    List.of("-proc:none"),
                    null,
                    files.getJavaFileObjectsFromPaths(sources));
            Iterable<? extends CompilationUnitTree> units = task.parse();
            task.analyze();
            for (CompilationUnitTree unit : units) {
                file = unit.getSourceFile().getName().replaceFirst(".*dev/wick/", "");
                scan(unit, !SPEAKS_TO_MODELS.matcher(file).find());
                new PhrasesAsStrings(Trees.instance(task), found -> bypasses.add(file + ": " + found)).scan(unit, null);
            }
        }
    }

    private void readData(String name, Json json, Set<String> fields, boolean isPattern) {
        if (isPattern && !json.text().isEmpty()) {
            patterns.putIfAbsent(json.text(), name);
        }
        json.items().forEach(item -> readData(name, item, fields, isPattern));
        json.fields().forEach((key, value) -> readData(name, value, fields, isPattern || fields.contains(key)));
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Boolean forPeople) {
        String name = call.getMethodSelect().toString();
        List<? extends ExpressionTree> arguments = call.getArguments();
        scan(call.getMethodSelect(), forPeople);
        int first = name.equals("Phrase.count") ? 1 : 0;
        int end = 0;
        if (name.equals("Phrase.count")) {
            end = 3;
        } else if (name.matches("(Phrase\\.)?phrase|(.*\\.)?tr") && !arguments.isEmpty()) {
            // tr also takes a whole phrase.
            end = name.endsWith("tr") && arguments.size() == 1 && !startsWithLiteral(arguments.get(0)) ? 0 : 1;
        }
        for (int i = 0; i < arguments.size(); i++) {
            if (i >= first && i < end) {
                addPattern(arguments.get(i));
            } else if (NOT_FOR_PEOPLE.matcher(name).matches()) {
                scan(arguments.get(i), forPeople && arguments.get(i) instanceof LambdaExpressionTree);
            } else {
                scan(arguments.get(i), forPeople || end > 0 || name.matches("Phrase\\.(plain|join|list|fromData)"));
            }
        }
        return null;
    }

    private static boolean startsWithLiteral(ExpressionTree expression) {
        return expression.toString().startsWith("\"");
    }

    private void addPattern(ExpressionTree pattern) {
        if (pattern instanceof LiteralTree literal && literal.getValue() instanceof String text) {
            if (!text.isEmpty()) {
                patterns.putIfAbsent(text, file);
            }
        } else if (!file.startsWith("base/")) {
            bypasses.add(file + ": the pattern is no literal: " + pattern);
        }
    }

    @Override
    public Void visitLiteral(LiteralTree literal, Boolean forPeople) {
        if (forPeople
                && literal.getValue() instanceof String text
                && PROSE.matcher(text).find()) {
            bypasses.add(file + ": " + literal);
        }
        return null;
    }

    @Override
    public Void visitNewClass(NewClassTree made, Boolean forPeople) {
        return super.visitNewClass(
                made,
                forPeople
                        && !NOT_FOR_PEOPLE
                                .matcher(made.getIdentifier().toString())
                                .matches());
    }

    @Override
    public Void visitAnnotation(AnnotationTree annotation, Boolean forPeople) {
        for (ExpressionTree argument : annotation.getArguments()) { // picocli's, which HelpText translates
            if (argument instanceof AssignmentTree given
                    && (annotation.getAnnotationType() + "." + given.getVariable())
                            .matches(".*\\.description|Mixin\\.name")) {
                addPattern(given.getExpression());
            }
        }
        return null;
    }

    @Override
    public Void visitClass(ClassTree type, Boolean forPeople) {
        return super.visitClass(type, forPeople && isTranslated(type.getModifiers()));
    }

    @Override
    public Void visitMethod(MethodTree method, Boolean forPeople) {
        return super.visitMethod(method, forPeople && isTranslated(method.getModifiers()));
    }

    @Override
    public Void visitVariable(VariableTree variable, Boolean forPeople) {
        return super.visitVariable(variable, forPeople && isTranslated(variable.getModifiers()));
    }

    private static boolean isTranslated(ModifiersTree modifiers) {
        return modifiers.getAnnotations().stream()
                .noneMatch(mark -> mark.getAnnotationType().toString().equals("Untranslated"));
    }
}
