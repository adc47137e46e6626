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

/** Runs git. The call becomes a command line with every word quoted, and is judged like any other. */
public record Git(Bash bash) implements Tool {
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("subcommand", "string", "Such as status, diff or commit")
                .with("args", Json.object("type", "array", "items", Json.object("type", "string")), false)
                .describing("git", "Run git in the workspace. No shell reads the arguments.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException {
        Json args = arguments.all().get("args");
        if (args.isObject()) {
            throw arguments.wrong("args", "a list of strings");
        }
        List<String> words =
                new ArrayList<>(Words.of(arguments.text("subcommand").replaceFirst("^git ", "")));
        words.addAll(
                args.isArray()
                        ? args.items(item -> item.text(item.toString()))
                        : Words.of(args.text())); // models also send one string
        Prepared command = bash.prepare(words.stream().map(Shell::quote).collect(joining(" ", "git ", "")), TIMEOUT);
        return new Prepared(
                command.subject().substring("git ".length()), command.effects(), command.preview(), command.body());
    }
}
