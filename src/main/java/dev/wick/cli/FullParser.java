package dev.wick.cli;

import dev.wick.config.ConfigException;
import dev.wick.config.Spelling;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The whole grammar of the command line, in picocli's programmatic model, since its annotations are slow to start. */
final class FullParser {
    private FullParser() {}

    static Options parse(List<String> arguments) throws ConfigException {
        try {
            CommandLine.ParseResult parsed = commandLine().parseArgs(arguments.toArray(new String[0]));
            Map<Flag, String> values = new EnumMap<>(Flag.class);
            for (Flag flag : Flag.values()) {
                if (parsed.hasMatchedOption(flag.longName())) {
                    values.put(flag, flag.value().isEmpty() ? "" : parsed.matchedOptionValue(flag.longName(), ""));
                }
            }
            return new Options(values, parsed.matchedPositionalValue(0, List.<String>of()));
        } catch (CommandLine.UnmatchedArgumentException e) {
            String unknown = e.getUnmatched().get(0).split("=", 2)[0];
            throw new ConfigException("There is no option " + unknown + ". "
                    + Spelling.suggest(
                            unknown,
                            Stream.of(Flag.values()).map(Flag::longName).toList())
                    + "\nSee wick --help. Put -- before a task that starts with a hyphen.");
        } catch (CommandLine.ParameterException e) {
            // The message quotes the value, which after "--telegram=" is likely a bot's token.
            throw new ConfigException(
                    String.valueOf(e.getMessage()).replaceAll("\\d+:[\\w-]{9,}", "[masked]") + ". See wick --help.");
        }
    }

    static CommandLine commandLine() {
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        CommandSpec spec = CommandSpec.create().name("wick").interpolateVariables(false);
        spec.parser().expandAtFiles(false); // @path is a mention, not a file of arguments
        spec.parser().overwrittenOptionsAllowed(true);
        for (Flag flag : Flag.values()) {
            spec.addOption(option(flag).build());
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

    static OptionSpec.Builder option(Flag flag) {
        OptionSpec.Builder option = OptionSpec.builder(flag.names()).description(flag.meaning());
        return flag.value().isEmpty()
                ? option
                : option.type(String.class)
                        .arity(flag.valueIsOptional() ? "0..1" : "1")
                        .paramLabel(flag.value().replace("[", "").replace("]", ""));
    }
}
