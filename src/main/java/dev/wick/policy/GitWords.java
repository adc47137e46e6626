package dev.wick.policy;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Sees past the options that may stand between "git" and its subcommand. */
final class GitWords {
    private static final Set<String> VALUED =
            Set.of("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env");

    private GitWords() {}

    /** The program's bare name and its arguments; for git, from the subcommand on. */
    static List<String> withoutGlobalOptions(Invocation part) {
        List<String> arguments = part.argumentTexts();
        int at = 0;
        while (part.program().equals("git")
                && at < arguments.size()
                && arguments.get(at).startsWith("-")) {
            at += VALUED.contains(arguments.get(at)) ? 2 : 1;
        }
        return Stream.concat(Stream.of(part.program()), arguments.stream().skip(at))
                .toList();
    }
}
