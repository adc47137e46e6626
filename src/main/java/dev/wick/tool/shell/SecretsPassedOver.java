package dev.wick.tool.shell;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Glob;
import dev.wick.os.SecretFiles;
import dev.wick.os.process.Shell;
import dev.wick.tool.Output;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Makes a command line's searches pass over files of secrets, through the functions of {@code prelude.sh}.
 *
 * @param names as {@link Prepared.Person#secretsPassedBy} gives them
 */
record SecretsPassedOver(Optional<Set<String>> names) {
    /** The line, with what it needs in front. Its line numbers stay. */
    String applyTo(String line) {
        if (names.isEmpty()) {
            return line;
        }
        StringBuilder setUp = new StringBuilder(
                "wick_attributes=" + Shell.quote(SecretFiles.gitAttributes().replace("\n", "\\n")) + "; ");
        if (!names.get().isEmpty()) {
            for (String grep : List.of("grep", "egrep", "fgrep")) {
                setUp.append(function(grep, "--exclude=", "--exclude-dir="));
            }
            setUp.append(function("rg", "--iglob=!", "--iglob=!")).append(function("diff", "--exclude=", "--exclude="));
        }
        return setUp + line;
    }

    /** Tells the model what it has not seen. */
    Output explain(Output output) {
        return output.withText(output.text() + Output.noteOnSecrets(names.orElse(Set.of())));
    }

    private String function(String program, String forFile, String forFolder) {
        String options = names.orElseThrow().stream()
                .map(name ->
                        Shell.quote((name.endsWith("/") ? forFolder : forFile) + Glob.quote(name.replace("/", ""))))
                .collect(joining(" "));
        return program + "() { wick_search " + Shell.quote(options) + " " + program + " \"$@\"; }; ";
    }
}
