package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.config.ConfigException;
import dev.wick.config.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reads the command line with picocli, tells a subcommand from a task that starts with the same word, and explains mistakes. */
final class Grammar {
    /** {@code command} is empty for a task. */
    record Parsed(Options options, Optional<Subcommand> command) {}

    /** In the order of the help. picocli takes time to read each class, so it gets only the one that the first word names. */
    private static final List<Map.Entry<String, Supplier<Subcommand>>> SUBCOMMANDS = List.of(
            Map.entry("sessions", SessionCommand.ListSessions::new),
            Map.entry("attach", FullScreen.Attach::new),
            Map.entry("stop", SessionCommand.StopSession::new),
            Map.entry("answer", SessionCommand.AnswerQuestion::new),
            Map.entry("land", TaskCommand.Land::new),
            Map.entry("drop", TaskCommand.Drop::new),
            Map.entry("mcp", McpCommand::new),
            Map.entry("acp", AcpCommand::new),
            Map.entry("doctor", Doctor.Check::new));

    static {
        // Looking for classes that wick does not have would open the jar.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", ".*");
    }

    private Grammar() {}

    static boolean hasOption(List<String> arguments) {
        return arguments.stream().anyMatch(argument -> argument.startsWith("-"));
    }

    /** Loads picocli's parser, which takes as long as building the model. */
    static void warmUp() {
        new CommandLine(CommandSpec.create()).parseArgs();
    }

    /** wick with all its subcommands, for the help, the manual page and the completions. */
    static CommandLine whole() {
        return model(new Options(), name -> true);
    }

    static Parsed parse(List<String> arguments) throws ConfigException {
        Options options = new Options();
        List<Exception> errors = List.of();
        if (hasOption(arguments)) {
            errors = read(options, "", arguments).errors();
        } else {
            options.words.addAll(arguments);
        }
        String line = String.join(" ", options.words);
        if (isSignIn(line)) {
            throw new ConfigException(
                    phrase("wick has no command \"{0}\". To save or change a key, run wick --setup.", line));
        }
        String first = options.words.isEmpty() ? "" : options.words.get(0);
        if (SUBCOMMANDS.stream().anyMatch(command -> command.getKey().equals(first))) {
            Optional<Parsed> parsed = asSubcommand(first, arguments);
            if (parsed.isPresent()) {
                return parsed.get();
            }
        }
        requireNoErrors(errors);
        options.requireNoContradiction();
        return new Parsed(options, Optional.empty());
    }

    /** Other agents have such commands, which may name a service. "login page" is a task. */
    private static boolean isSignIn(String line) {
        Matcher command = Pattern.compile("(?:(?:auth )?(?:log|sign)(?:in|out)|auth|setup)(?: (\\S+))?")
                .matcher(line);
        return command.matches()
                && (command.group(1) == null
                        || command.group(1).equalsIgnoreCase("claude")
                        || Resources.json("backends.json")
                                .get(command.group(1).toLowerCase(Locale.ROOT))
                                .isPresent());
    }

    /** The options that can be read from a command line that {@link #parse} refuses, so that the error is in the right language. */
    static Options whatCanBeRead(List<String> arguments) {
        Options options = new Options();
        read(options, "", arguments);
        return options;
    }

    /** Empty if the words do not fit the subcommand, as in "wick stop the server". Two words such as "mcp add" never start a task. */
    private static Optional<Parsed> asSubcommand(String name, List<String> arguments) throws ConfigException {
        List<String> reordered = new ArrayList<>(arguments);
        int end = arguments.indexOf("--");
        if (end >= 0 && end + 1 == arguments.indexOf(name) && !name.equals("mcp")) {
            Collections.swap(reordered, end, end + 1); // "--" ends only the options
        }
        Options options = new Options();
        ParseResult last = read(options, name, reordered);
        List<Exception> errors = new ArrayList<>(last.errors());
        int depth = 0;
        for (; last.hasSubcommand(); depth++) {
            if (!last.unmatched().isEmpty() && depth > 0 && !hasOption(last.unmatched())) {
                return Optional.empty();
            }
            last = last.subcommand();
            errors.addAll(last.errors());
        }
        boolean hasStrayWords = !last.unmatched().isEmpty() && !hasOption(last.unmatched());
        if (!(last.commandSpec().userObject() instanceof Subcommand command)
                || options.headless.print
                || options.headless.interactive
                || (depth == 1 && !command.isMeant(hasStrayWords))) {
            return Optional.empty();
        }
        if (options.other.help || options.other.version) {
            errors.removeIf(Grammar::isAboutOperands);
        }
        if (!errors.isEmpty() && isAboutOperands(errors.get(0))) {
            throw new ConfigException(
                    phrase("Write: wick {0}\nSee wick --help.", HelpText.synopsis(last.commandSpec())));
        }
        requireNoErrors(errors);
        for (OptionSpec option : last.matchedOptions()) {
            if (name.equals("mcp") && !McpCommand.takes(option)) {
                throw new ConfigException(noSuchOption(
                        option.longestName(),
                        last.commandSpec().options().stream()
                                .filter(McpCommand::takes)
                                .toList()));
            }
        }
        options.requireNoContradiction();
        return Optional.of(new Parsed(options, Optional.of(command)));
    }

    /** Fills {@code options}. The result holds the errors. */
    private static ParseResult read(Options options, String subcommand, List<String> arguments) {
        ParseResult result = model(options, subcommand::equals).parseArgs(arguments.toArray(new String[0]));
        for (ParseResult part = result; part != null; part = part.subcommand()) {
            for (OptionSpec option : part.matchedOptionsSet()) {
                if (!Boolean.FALSE.equals(option.getValue())) { // as in --yolo=false
                    options.given.add(option.longestName());
                }
            }
        }
        return result;
    }

    private static CommandLine model(Options options, Predicate<String> isWanted) {
        CommandLine wick = new CommandLine(options);
        for (Map.Entry<String, Supplier<Subcommand>> command : SUBCOMMANDS) {
            if (isWanted.test(command.getKey())) {
                wick.addSubcommand(command.getKey(), command.getValue().get());
            }
        }
        configure(wick);
        return wick;
    }

    private static void configure(CommandLine command) {
        command.getCommandSpec()
                .interpolateVariables(false)
                .parser()
                .expandAtFiles(false) // @path is a mention, not a file of arguments
                .overwrittenOptionsAllowed(true)
                .allowSubcommandsAsOptionParameters(true)
                .collectErrors(true);
        command.getSubcommands().values().forEach(Grammar::configure);
    }

    private static boolean isAboutOperands(Exception error) {
        if (error instanceof UnmatchedArgumentException unmatched) {
            return !hasOption(unmatched.getUnmatched());
        }
        if (error instanceof CommandLine.MissingParameterException missing) {
            return missing.getMissing().stream().allMatch(ArgSpec::isPositional);
        }
        return error instanceof CommandLine.ParameterException wrong
                && wrong.getArgSpec() instanceof PositionalParamSpec;
    }

    private static void requireNoErrors(List<Exception> errors) throws ConfigException {
        if (!errors.isEmpty()) {
            throw new ConfigException(describe(errors.get(0)));
        }
    }

    /** picocli's own messages are only in English. */
    private static Phrase describe(Exception error) {
        if (error instanceof UnmatchedArgumentException unmatched && hasOption(unmatched.getUnmatched())) {
            String unknown = unmatched.getUnmatched().stream()
                    .filter(word -> word.startsWith("-"))
                    .findFirst()
                    .orElseThrow();
            return noSuchOption(
                    masked(unknown.split("=", 2)[0]),
                    unmatched.getCommandLine().getCommandSpec().options());
        }
        if (error instanceof CommandLine.MissingParameterException missing
                && !missing.getMissing().isEmpty()
                && missing.getMissing().get(0) instanceof OptionSpec option) {
            return phrase(
                    "{0} needs a value. Write {0} {1}, or see wick --help.", option.longestName(), option.paramLabel());
        }
        if (error instanceof CommandLine.ParameterException wrong && wrong.getArgSpec() instanceof OptionSpec option) {
            if (wrong.getCause() instanceof ConfigException remedy) {
                return Phrase.sentences(
                        phrase("{0} cannot be \"{1}\".", option.longestName(), wrong.getValue()), remedy.explanation());
            }
            if (option.arity().max() == 0) {
                return phrase("{0} does not take a value. Write it alone, or see wick --help.", option.longestName());
            }
        }
        return phrase(
                "wick cannot read the command line ({0}). See wick --help.",
                masked(String.valueOf(error.getMessage())));
    }

    private static Phrase noSuchOption(String name, List<OptionSpec> known) {
        return phrase(
                "There is no option {0}. {1}\nSee wick --help. Put -- before a task that starts with a hyphen.",
                name,
                Spelling.suggest(
                        name, known.stream().map(OptionSpec::longestName).toList()));
    }

    /** What an error quotes may be a bot's token that was put in the wrong place. */
    private static String masked(String text) {
        return text.replaceAll("\\d+:[\\w-]{9,}", "[masked]");
    }
}
