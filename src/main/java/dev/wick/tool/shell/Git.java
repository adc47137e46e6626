package dev.wick.tool.shell;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.os.process.Shell;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs git. The call becomes a command line with every word quoted, and is judged like any other. */
public record Git(Bash bash) implements Tool {
    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final Pattern PIECE =
            Pattern.compile("(?s)'([^']*)'|\"((?:[^\"\\\\]++|\\\\.)*+)\"|\\\\(.)|(\\s+)|(.)");

    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("subcommand", "string", "Such as status, diff or commit")
                .with("args", Json.object("type", "array", "items", Json.object("type", "string")), false)
                .describing("git", "Run git in the workspace. No shell reads the arguments.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException {
        Json args = arguments.structure("args");
        if (args.isObject()) {
            throw arguments.wrong("args", "a list of strings");
        }
        List<String> words = new ArrayList<>(split(arguments.text("subcommand").replaceFirst("^git ", "")));
        words.addAll(args.isArray() ? args.items(item -> item.text(item.toString())) : split(args.text()));
        Prepared command = bash.prepare(words.stream().map(Shell::quote).collect(joining(" ", "git ", "")), TIMEOUT);
        return new Prepared(
                command.subject().substring("git ".length()), command.effects(), command.preview(), command.body());
    }

    /** Models also send one string. It is split as a shell would split it, and nothing in it is expanded. */
    private static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        boolean inWord = false;
        for (Matcher piece = PIECE.matcher(text); piece.find(); inWord = piece.group(4) == null) {
            String part = piece.group(2) != null
                    ? piece.group(2).replaceAll("\\\\([\"\\\\])", "$1")
                    : piece.group(1) != null
                            ? piece.group(1)
                            : Objects.requireNonNullElse(piece.group(3), piece.group());
            if (piece.group(4) == null) {
                words.add(inWord ? words.remove(words.size() - 1) + part : part);
            }
        }
        return words;
    }
}
