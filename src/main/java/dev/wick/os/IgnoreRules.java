package dev.wick.os;

import dev.wick.protocol.Glob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The .gitignore rules that apply in one folder. Deeper files win over higher ones, and later lines over earlier. */
final class IgnoreRules {
    static final IgnoreRules NONE = new IgnoreRules(null, "", List.of());

    /** Unless {@code anchored}, the pattern is for a name at any depth. */
    private record Rule(Glob glob, boolean anchored, boolean foldersOnly, boolean negated) {}

    private final @Nullable IgnoreRules outer;
    /** The absolute path, with a final slash, that anchored patterns start at. */
    private final String base;

    private final List<Rule> rules;

    private IgnoreRules(@Nullable IgnoreRules outer, String base, List<Rule> rules) {
        this.outer = outer;
        this.base = base;
        this.rules = rules;
    }

    /** Adds the rules in {@code file}, if it can be read, as those of {@code folder}. */
    IgnoreRules plus(Path file, Path folder) {
        try {
            return !Files.isRegularFile(file)
                    ? this
                    : new IgnoreRules(
                            this,
                            folder.getNameCount() == 0 ? "/" : folder + "/",
                            TextFile.read(file)
                                    .text()
                                    .lines()
                                    .flatMap(line -> parse(line).stream())
                                    .toList());
        } catch (IOException unreadable) {
            return this;
        }
    }

    /** For a path whose folders are not ignored themselves. */
    boolean ignores(String absolutePath, String name, boolean isFolder) {
        for (int i = rules.size() - 1; i >= 0; i--) {
            Rule rule = rules.get(i);
            if ((isFolder || !rule.foldersOnly())
                    && rule.glob().matches(rule.anchored() ? absolutePath.substring(base.length()) : name)) {
                return !rule.negated();
            }
        }
        return outer != null && outer.ignores(absolutePath, name, isFolder);
    }

    private static Optional<Rule> parse(String line) {
        int end = line.length();
        while (end > 0 && line.charAt(end - 1) == ' ' && !(end > 1 && line.charAt(end - 2) == '\\')) {
            end--;
        }
        boolean negated = line.startsWith("!");
        boolean foldersOnly = line.startsWith("/", end - 1);
        String pattern = line.substring(negated ? 1 : 0, Math.max(negated ? 1 : 0, foldersOnly ? end - 1 : end));
        return pattern.isEmpty() || line.startsWith("#")
                ? Optional.empty()
                : Optional.of(new Rule(
                        new Glob(pattern.startsWith("/") ? pattern.substring(1) : pattern),
                        pattern.contains("/"),
                        foldersOnly,
                        negated));
    }
}
