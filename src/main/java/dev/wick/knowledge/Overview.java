package dev.wick.knowledge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.os.file.FileTree;
import dev.wick.os.file.Workspace;
import dev.wick.os.process.Sandbox;
import dev.wick.os.process.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;

/**
 * What a conversation is told of the workspace at its start. It goes at the very end of the system prompt, after all that
 * conversations share in the provider's cache, and is not updated as files change.
 *
 * @param hidden the files that the rules keep from the model
 */
public record Overview(Workspace workspace, Shell shell, Predicate<Path> hidden) {
    private static final Duration GIT_TIME = Duration.ofSeconds(2);
    private static final int MAX_LIST_BYTES = 450;
    private static final int MAX_ENTRIES = 2000;

    public String text() {
        List<String> lines = new ArrayList<>(List.of("\n\nThe workspace at the start (this is not updated):"));
        lines.add("Shell: " + shellName());
        lines.add("Top level: " + listed(topLevel(), "(empty)"));
        lines.addAll(git());
        return String.join("\n", lines);
    }

    /** Asking for the version would cost every start a process. The one that matters is known: Apple's is very old. */
    private String shellName() {
        boolean isApples = System.getProperty("os.name").startsWith("Mac")
                && shell.interpreter().equals("/bin/bash");
        return shell.interpreter() + (isApples ? ", version 3.2" : "");
    }

    /** Names that start with a dot come last, since they tell the least. */
    private List<String> topLevel() {
        List<String> names = new ArrayList<>();
        new FileTree(shell.environment()).walkTop(workspace.root(), (path, attributes) -> {
            if (!hidden.test(path) && !Sandbox.isPlaceholder(path)) {
                names.add(quoted(path.getFileName() + (attributes.isDirectory() ? "/" : "")));
            }
            return names.size() < MAX_ENTRIES;
        });
        names.sort((one, other) -> rank(one) - rank(other)); // Comparator's own lambdas are slow to link
        return names;
    }

    private static int rank(String name) {
        return (name.startsWith(".") ? 2 : 0) + (name.endsWith("/") ? 0 : 1);
    }

    /** It runs in the model's shell, where a repository's settings cannot make git start a program. */
    private List<String> git() {
        Path top = workspace.root();
        while (top != null && (!Files.exists(top.resolve(".git")) || Sandbox.isPlaceholder(top.resolve(".git")))) {
            top = top.getParent();
        }
        if (top == null) {
            return List.of("It is not a git repository.");
        }
        try {
            Shell.Result status =
                    shell.query("git status --porcelain --branch --no-renames -z -- . 2>/dev/null", GIT_TIME);
            if (status.ending() == Shell.Ending.EXITED
                    && status.status() == 0
                    && status.output().startsWith("## ")) {
                return describe(
                        top,
                        (status.uncut().isEmpty() ? status.output() : status.uncut()).split("\0", MAX_ENTRIES + 2));
            }
        } catch (IOException e) {
            // The model can run git itself, and will then see the cause.
        }
        return List.of("It is a git repository.");
    }

    /** The first record is the branch, and the last what remains after the final NUL. Paths start at {@code top}. */
    private List<String> describe(Path top, String[] records) {
        List<String> changed = new ArrayList<>();
        for (int i = 1; i < records.length - 1; i++) {
            if (records[i].length() > 3) {
                Path file = top.resolve(records[i].substring(3));
                if (!hidden.test(file)) {
                    changed.add(records[i].substring(0, 2).strip() + " " + quoted(workspace.describe(file)));
                }
            }
        }
        return List.of(
                "Git branch: " + HeadAndTail.cut(records[0].substring(3), MAX_LIST_BYTES),
                "Changed files: " + listed(changed, "(none)"));
    }

    private static String listed(List<String> items, String ifNone) {
        StringJoiner shown = new StringJoiner(", ").setEmptyValue(ifNone);
        int room = MAX_LIST_BYTES;
        for (int i = 0; i < items.size(); i++) {
            room -= items.get(i).getBytes(UTF_8).length + 2;
            if (room < 0) {
                return shown.add("and " + (items.size() < MAX_ENTRIES ? items.size() - i : "many") + " more")
                        .toString();
            }
            shown.add(items.get(i));
        }
        return shown.toString();
    }

    /** A name must not pass for a line of the prompt. */
    private static String quoted(String name) {
        return name.chars().allMatch(c -> c > ' ' && c != ',')
                ? name
                : Json.of(name).toString();
    }
}
