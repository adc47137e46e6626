package dev.wick.os.file;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Glob;
import dev.wick.base.IoFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The .gitignore rules that apply in one folder. Deeper files win over higher ones, and later lines over earlier. */
final class IgnoreRules {
    static final IgnoreRules NONE = new IgnoreRules(null, "", Set.of());

    private static final int MAX_FILE_BYTES = 2 << 20;
    /** Patterns with wildcards are tried one by one on each path, where plain ones are looked up. */
    private static final int MAX_WILDCARD_CHARS = 50_000;

    private static final Rule NO_RULE = new Rule(-1, "", false, false, false);

    /** Unless {@code anchored}, the pattern is for a name at any depth. */
    private record Rule(int line, String pattern, boolean anchored, boolean foldersOnly, boolean negated) {
        Rule orLater(Rule other) {
            return other.line > line ? other : this;
        }
    }

    private record Wildcard(Rule rule, Glob glob) {}

    private final @Nullable IgnoreRules outer;
    /** The absolute path, with a final slash, that anchored patterns start at. */
    private final String base;

    /** In an ignored folder, which is entered only for its tracked files. */
    private boolean isAllIgnored;

    private final List<Wildcard> wildcards = new ArrayList<>();
    /** The last rule without wildcards for each name or, if it is anchored, absolute path. */
    private final Map<String, Rule> plainForFiles = new HashMap<>();

    private final Map<String, Rule> plainForFolders = new HashMap<>();

    /** The absolute paths of the files that git tracks although a rule matches them, and of their folders. */
    private final Set<String> tracked;

    private IgnoreRules(@Nullable IgnoreRules outer, String base, Set<String> tracked) {
        this.tracked = tracked;
        this.outer = outer;
        this.base = base;
    }

    /** Adds the rules in {@code file}, if it can be read, as those of {@code folder}. One beyond the limits is refused whole. */
    IgnoreRules plus(Path file, Path folder, Consumer<IOException> refusals) {
        if (isAllIgnored || !Files.isRegularFile(file)) {
            return this;
        }
        IgnoreRules inner = new IgnoreRules(this, folder.getNameCount() == 0 ? "/" : folder + "/", tracked);
        try {
            if (Files.size(file) <= MAX_FILE_BYTES
                    && inner.addAll(TextFile.read(file).text())) {
                return inner;
            }
            refusals.accept(IoFailure.about(
                    file,
                    phrase(
                            "over {0} MB, or over {1} characters of patterns with wildcards. Shorten it by naming whole folders",
                            MAX_FILE_BYTES >> 20, MAX_WILDCARD_CHARS)));
            return this;
        } catch (IOException unreadable) {
            return this;
        }
    }

    IgnoreRules except(Set<String> trackedPaths) {
        return new IgnoreRules(this, base, trackedPaths);
    }

    /** Those for the content of a folder that {@link #ignores} has let through, before its own ignore file. */
    IgnoreRules inside(Path folder) {
        if (!tracked.contains(folder.toString())
                || !matches(folder.toString(), String.valueOf(folder.getFileName()), true)) {
            return this;
        }
        IgnoreRules inner = except(tracked);
        inner.isAllIgnored = true;
        return inner;
    }

    /** For a path whose folders are not ignored themselves. */
    boolean ignores(String absolutePath, String name, boolean isFolder) {
        return matches(absolutePath, name, isFolder) && !tracked.contains(absolutePath);
    }

    private boolean matches(String absolutePath, String name, boolean isFolder) {
        if (isAllIgnored) {
            return true;
        }
        for (IgnoreRules rules = this; rules != null; rules = rules.outer) {
            Rule rule = rules.lastMatch(absolutePath, name, isFolder);
            if (rule.line() >= 0) {
                return !rule.negated();
            }
        }
        return false;
    }

    private Rule lastMatch(String absolutePath, String name, boolean isFolder) {
        Map<String, Rule> plain = isFolder ? plainForFolders : plainForFiles;
        Rule last = plain.getOrDefault(name, NO_RULE).orLater(plain.getOrDefault(absolutePath, NO_RULE));
        for (int i = wildcards.size() - 1; i >= 0; i--) {
            Rule rule = wildcards.get(i).rule();
            if ((isFolder || !rule.foldersOnly())
                    && wildcards
                            .get(i)
                            .glob()
                            .matches(rule.anchored() ? absolutePath.substring(base.length()) : name)) {
                return last.orLater(rule);
            }
        }
        return last;
    }

    /** Returns whether they are within the limit. A lone CR ends no line: macOS has a file named "Icon" and a CR. */
    private boolean addAll(String text) {
        String[] lines = text.split("\n", -1);
        int wildcardChars = 0;
        for (int i = 0; i < lines.length && wildcardChars <= MAX_WILDCARD_CHARS; i++) {
            Rule rule = parse(i, withoutFinalSpaces(lines[i]));
            if (!Glob.isPlain(rule.pattern())) {
                wildcardChars += rule.pattern().length();
                wildcards.add(new Wildcard(rule, new Glob(rule.pattern())));
            } else if (!rule.pattern().isEmpty()) {
                String key = rule.anchored() ? base + rule.pattern() : rule.pattern();
                plainForFolders.put(key, rule);
                if (!rule.foldersOnly()) {
                    plainForFiles.put(key, rule);
                }
            }
        }
        return wildcardChars <= MAX_WILDCARD_CHARS;
    }

    private static Rule parse(int number, String line) {
        boolean negated = line.startsWith("!");
        boolean foldersOnly = line.endsWith("/");
        String pattern = line.substring(negated ? 1 : 0, line.length() - (foldersOnly ? 1 : 0));
        return line.startsWith("#")
                ? NO_RULE
                : new Rule(
                        number,
                        pattern.substring(pattern.startsWith("/") ? 1 : 0),
                        pattern.contains("/"),
                        foldersOnly,
                        negated);
    }

    /** A space after a backslash stays. */
    private static String withoutFinalSpaces(String line) {
        int end = 0;
        for (int at = 0; at < line.length(); ) {
            char c = line.charAt(at);
            at = Math.min(line.length(), at + (c == '\\' ? 2 : 1));
            end = c == ' ' ? end : at;
        }
        return line.substring(0, end);
    }
}
