package dev.wick;

import dev.wick.config.ConfigException;
import dev.wick.config.Effort;
import dev.wick.config.Spelling;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Parses the command line with picocli's programmatic model, since its annotations are slow to start. */
final class Flags {
    private Flags() {}

    static Options parse(List<String> arguments) throws ConfigException {
        try {
            CommandLine.ParseResult parsed = commandLine().parseArgs(withEffortAttached(arguments));
            Map<Flag, String> values = new EnumMap<>(Flag.class);
            for (Flag flag : Flag.values()) {
                if (parsed.hasMatchedOption(flag.longName())) {
                    values.put(flag, flag.value().isEmpty() ? "" : parsed.matchedOptionValue(flag.longName(), ""));
                }
            }
            return new Options(values, parsed.matchedPositionalValue(0, List.<String>of())).checked();
        } catch (CommandLine.UnmatchedArgumentException e) {
            String unknown = e.getUnmatched().get(0).split("=", 2)[0];
            throw new ConfigException("There is no option " + unknown + ". "
                    + Spelling.suggest(
                            unknown,
                            Stream.of(Flag.values()).map(Flag::longName).toList())
                    + "\nSee wick --help. Put -- before a task that starts with a hyphen.");
        } catch (CommandLine.ParameterException e) {
            throw new ConfigException(e.getMessage() + ". See wick --help.");
        }
    }

    static String usage() {
        CommandLine commandLine = commandLine();
        commandLine
                .getCommandSpec()
                .usageMessage()
                .sortOptions(false)
                .longOptionsMaxWidth(26)
                .customSynopsis("wick [options] [task]", "       wick sessions | doctor")
                .description("A coding agent for the terminal. Piped input joins the task.%n")
                .footer(
                        "%nExamples:",
                        "  wick --demo",
                        "  wick \"fix the failing test\"",
                        "  git diff | wick -p \"review this\"",
                        "  wick --backend ollama -m qwen3:8b",
                        "%nExit status: 0 done, 1 failed, 2 wrong usage or settings, 3 a limit was reached, 130 interrupted.");
        return commandLine.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing();
    }

    static String version() {
        return Objects.requireNonNullElse(Flags.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    private static CommandLine commandLine() {
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        CommandSpec spec = CommandSpec.create().name("wick");
        spec.parser()
                .expandAtFiles(false)
                .overwrittenOptionsAllowed(true); // @path is a mention, not a file of arguments
        spec.interpolateVariables(false);
        for (Flag flag : Flag.values()) {
            OptionSpec.Builder option = OptionSpec.builder(flag.names()).description(flag.meaning());
            boolean optional = flag.value().startsWith("[");
            spec.addOption(
                    flag.value().isEmpty()
                            ? option.build()
                            : option.type(String.class)
                                    .arity(optional ? "0..1" : "1")
                                    .paramLabel(
                                            optional
                                                    ? flag.value()
                                                            .substring(
                                                                    1,
                                                                    flag.value().length() - 1)
                                                    : flag.value())
                                    .build());
        }
        spec.addPositional(PositionalParamSpec.builder()
                .index("0..*")
                .type(List.class)
                .auxiliaryTypes(String.class)
                .paramLabel("task")
                .hidden(true)
                .build());
        return new CommandLine(spec);
    }

    /** In {@code --think "fix it"}, the next word is the task rather than an effort. */
    private static String[] withEffortAttached(List<String> arguments) {
        String[] result = arguments.toArray(new String[0]);
        for (int i = 0; i < result.length && !result[i].equals("--"); i++) {
            if (result[i].equals("--think")
                    && (i + 1 == result.length || Effort.named(result[i + 1]).isEmpty())) {
                result[i] = "--think=high";
            }
        }
        return result;
    }
}
