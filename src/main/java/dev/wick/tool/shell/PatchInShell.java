package dev.wick.tool.shell;

import dev.wick.base.Json;
import dev.wick.policy.rule.Places;
import dev.wick.tool.ToolException;
import dev.wick.tool.file.ApplyPatch;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises a command line that only passes a patch to apply_patch, which exists as a tool but not as a program. */
final class PatchInShell {
    private static final String PROGRAM = "apply_?patch";
    private static final String HERE = "<<-?\\h*+['\"]?\\w++['\"]?";
    private static final Pattern CD =
            Pattern.compile("cd\\h++('[^']*+'|\"[^\"$`]*+\"|[^\\s;&|'\"$`]++)\\h*+(?:&&|;|\\n)\\s*+");
    private static final Pattern OPENING =
            Pattern.compile(PROGRAM + "\\h*+(?:-\\h++)?" + HERE + "|cat\\h*+" + HERE + "\\h*+\\|\\h*+" + PROGRAM);

    private PatchInShell() {}

    /** The arguments for apply_patch, if that is what the command means. */
    static Optional<Json> read(String command, String workdir) throws ToolException {
        if (!command.contains(ApplyPatch.BEGIN)) {
            return Optional.empty();
        }
        String rest = command.strip();
        String folder = workdir;
        Matcher cd = CD.matcher(rest);
        if (cd.lookingAt()) {
            String named = Words.of(cd.group(1)).get(0);
            folder = folder.isEmpty() ? named : Places.within(folder, named);
            rest = rest.substring(cd.end());
        }
        Optional<String> patch = patchIn(rest);
        return patch.isEmpty() ? Optional.empty() : Optional.of(Json.object("input", patch.get(), "workdir", folder));
    }

    private static Optional<String> patchIn(String command) throws ToolException {
        if (command.startsWith(ApplyPatch.BEGIN)) {
            return Optional.of(command);
        }
        List<String> lines = List.of(command.split("\r?\n", -1));
        String first = lines.get(0).strip();
        if (OPENING.matcher(first).matches()) {
            String tag = first.replaceFirst(".*<<-?\\h*['\"]?(\\w+).*", "$1");
            boolean closed =
                    lines.size() > 1 && lines.get(lines.size() - 1).strip().equals(tag);
            List<String> body = lines.subList(1, lines.size() - (closed ? 1 : 0));
            if (!body.contains(tag)) {
                return Optional.of(String.join("\n", body));
            }
        } else if (first.matches(PROGRAM + "\\b.*")) {
            List<String> words = Words.of(command.replaceFirst("^(\\w+)\\h*<<<", "$1 "));
            if (words.size() == 2) {
                return Optional.of(words.get(1));
            }
        } else {
            return Optional.empty();
        }
        throw new ToolException(
                "Nothing was run. Send the patch in a call of its own, as apply_patch <<'EOF' ... EOF, and other commands in the next call.");
    }
}
