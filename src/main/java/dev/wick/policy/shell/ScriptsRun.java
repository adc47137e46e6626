package dev.wick.policy.shell;

import dev.wick.base.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the files that a command line would run as programs by a relative path, and so from whichever project it runs in. */
public final class ScriptsRun {
    private static final Pattern INTERPRETER =
            Pattern.compile(Resources.json("guarded.json").get("interpreters").text());

    /** A computed folder, such as $CLAUDE_PROJECT_DIR, may be the project's. */
    private static final Pattern COMPUTED_FOLDER = Pattern.compile("^\\$\\{(?!HOME}|XDG_)\\w+}/");

    private ScriptsRun() {}

    /** The paths need not exist. */
    public static List<String> by(String line) {
        List<String> folders = new ArrayList<>(List.of(""));
        List<String> scripts = new ArrayList<>();
        try {
            for (Invocation part : new ShellLine(line).parts()) {
                if (part.program().equals("cd")) {
                    relative(part.argumentTexts()).forEach(folder -> folders.add(folder + "/"));
                }
                List<String> words = new ArrayList<>(part.texts().stream()
                        .limit(1)
                        .filter(program -> program.contains("/"))
                        .toList());
                if (INTERPRETER.matcher(part.program()).matches()) {
                    words.addAll(part.argumentTexts());
                    part.reads().forEach(input -> words.add(input.text()));
                }
                relative(words).forEach(script -> folders.forEach(folder -> scripts.add(folder + script)));
            }
        } catch (ShellLimits.Exceeded e) {
            // No hook is that long. What has been found still counts.
        }
        return scripts;
    }

    private static List<String> relative(List<String> words) {
        return words.stream()
                .map(word -> COMPUTED_FOLDER.matcher(word).replaceFirst(""))
                .filter(word -> !word.matches("(?s)[/~$-].*|"))
                .toList();
    }
}
