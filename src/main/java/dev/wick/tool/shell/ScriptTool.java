package dev.wick.tool.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.wick.os.file.TextFile;
import dev.wick.os.process.Shell;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A tool written as a shell script, which describes itself in {@code #@name:}, {@code #@description:} and {@code #@arg:} lines. */
public final class ScriptTool implements Tool {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Pattern HEADER = Pattern.compile("(?m)^#\\s*@(name|description|arg):(.*)$");
    private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9_-]{1,64}");

    private final Path file;
    private final String source;
    private final Shell shell;
    private final ToolSpec spec;

    /** {@code source} is the text that the user trusted; the script does not run once it differs. */
    public ScriptTool(Path file, String source, Shell shell) throws ToolException {
        this.file = file;
        this.source = source;
        this.shell = shell;
        String name = String.valueOf(file.getFileName()).replaceFirst("\\.sh$", "");
        StringJoiner description = new StringJoiner(" ");
        Schema schema = new Schema();
        for (MatchResult line : HEADER.matcher(source).results().toList()) {
            String value = line.group(2).strip();
            switch (line.group(1)) {
                case "name" -> name = value;
                case "description" -> description.add(value);
                default -> {
                    String[] argument = value.split("\\s*:\\s*", 2);
                    schema.optional(legal(argument[0]), "string", argument.length > 1 ? argument[1] : "");
                }
            }
        }
        if (description.toString().isBlank()) {
            throw new ToolException("It has no \"#@description:\" line. Add one that tells the model what it does.");
        }
        this.spec = schema.describing(legal(name), description.toString());
    }

    @Override
    public ToolSpec spec() {
        return spec;
    }

    /** An argument that the model leaves out is passed as "", so that the others keep their places. */
    @Override
    public Prepared prepare(Arguments arguments) throws ToolException {
        List<String> values = spec.parameters().get("properties").fields().keySet().stream()
                .map(name -> arguments.all().get(name).text())
                .toList();
        List<String> argv =
                Stream.concat(Stream.of(file.toString()), values.stream()).toList();
        String shown = argv.stream().map(Shell::quote).collect(joining(" "));
        Bash.requireRunnable(shown);
        return new Prepared(
                String.join(" ", values),
                List.of(new Effect(Effect.Kind.RUN, shown)),
                new Preview.Command(shown),
                context -> {
                    byte[] stored = TextFile.readBytes(file);
                    if (!TextFile.of(stored).map(TextFile::text).orElse("").equals(source)) {
                        throw new ToolException(
                                file + " has changed since wick started. The user must restart wick to use it.");
                    }
                    // A script saved with CRLF or a byte-order mark, or without its execute bit, cannot be started as a
                    // file.
                    boolean startable = Files.isExecutable(file)
                            && source.startsWith("#!")
                            && Arrays.equals(stored, source.getBytes(UTF_8));
                    List<String> command = startable
                            ? argv
                            : Stream.concat(Stream.of(shell.interpreter(), "-c", source), argv.stream())
                                    .toList();
                    return Bash.report(
                            shell.run(command, TIMEOUT, context.cancellation(), context.progress()), TIMEOUT);
                });
    }

    private static String legal(String name) throws ToolException {
        if (!NAME.matcher(name).matches()) {
            throw new ToolException("\"" + name + "\" cannot be a name. Use up to 64 ASCII letters, digits, _ and -.");
        }
        return name;
    }
}
