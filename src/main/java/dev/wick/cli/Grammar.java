package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.config.Effort;
import dev.wick.config.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Reads the command line with picocli, from the tables {@link Flag} and {@link Subcommand}. It uses picocli's
 * programmatic model, since annotations are slow to start.
 */
final class Grammar {
    /** These are not picocli's groups, which cannot compare an option before a subcommand with one after it. */
    private static final List<List<Flag>> AT_MOST_ONE = List.of(
            List.of(Flag.ACCEPT_EDITS, Flag.APPROVE, Flag.APPROVE_BASH, Flag.YOLO),
            List.of(Flag.SANDBOX, Flag.NO_SANDBOX),
            List.of(Flag.PRINT, Flag.INTERACTIVE),
            List.of(Flag.CONTINUE, Flag.RESUME, Flag.DEMO));

    static {
        // Looking for classes that wick does not have would open the jar, and every value here is a string.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", ".*");
    }

    private Grammar() {}

    static boolean hasOption(List<String> arguments) {
        for (String argument : arguments) {
            if (argument.startsWith("-")) {
                return true;
            }
        }
        return false;
    }

    /** Loads picocli's parser, which takes as long as building the model. */
    static void warmUp() {
        new CommandLine(CommandSpec.create()).parseArgs();
    }

    /** A subcommand's name can also start a task, as in "wick stop the server". It is one if the rest does not fit. */
    static Options parse(List<String> arguments) throws ConfigException {
        if (String.join(" ", arguments).matches("(auth )?(log|sign)(in|out)|auth|setup")) { // commands of other agents
            throw new ConfigException(phrase(
                    "wick has no command \"{0}\". To save or change a key, run wick --setup.",
                    String.join(" ", arguments)));
        }
        List<Subcommand> named = Subcommand.namedIn(arguments);
        if (named.isEmpty() && !hasOption(arguments)) {
            return new Options(Optional.empty(), Map.of(), arguments); // picocli has nothing to read
        }
        Optional<Options> command = named.isEmpty() ? Optional.empty() : asSubcommand(arguments, named);
        Options options = command.isPresent() ? command.get() : asTask(arguments);
        for (List<Flag> flags : AT_MOST_ONE) {
            options.requireAtMostOne(flags);
        }
        for (Flag flag : options.values().keySet()) {
            requireValid(flag, options.text(flag, ""));
        }
        return options;
    }

    /** The options that can be read from a command line that {@link #parse} refuses, so that the error is in the right language. */
    static Options whatCanBeRead(List<String> arguments) {
        return new Options(
                Optional.empty(),
                valuesIn(model(List.of(), Grammar::option).parseArgs(arguments.toArray(new String[0]))),
                List.of());
    }

    /** picocli's model of wick with these subcommands. Each one that is left out spares time. */
    static CommandLine model(List<Subcommand> subcommands, Function<Flag, OptionSpec.Builder> option) {

        CommandLine wick = command(Flag.general(), option, words());
        for (Subcommand subcommand : subcommands) {
            List<String> path = subcommand.words();
            CommandLine parent = path.size() == 1
                    ? wick
                    : requireNonNull(wick.getSubcommands().get(path.get(0)));
            PositionalParamSpec.Builder operands = words();
            if (subcommand == Subcommand.MCP_ADD) {
                operands.parameterConsumer(Grammar::takeServer);
            }
            parent.addSubcommand(path.get(path.size() - 1), command(subcommand.flags(), option, operands));
        }
        wick.getCommandSpec().name("wick");
        return wick;
    }

    static OptionSpec.Builder option(Flag flag) {
        OptionSpec.Builder option = OptionSpec.builder(flag.names());
        if (flag == Flag.THINK) {
            option.preprocessor(Grammar::supplyEffort);
        }
        if (flag.value().isEmpty()) {
            return option;
        }
        return option.type(String.class)
                .arity(flag.value().startsWith("[") ? "0..1" : "1")
                .paramLabel(flag.value().replace("[", "").replace("]", ""));
    }

    private static CommandLine command(
            List<Flag> flags, Function<Flag, OptionSpec.Builder> option, PositionalParamSpec.Builder operands) {
        CommandSpec spec = CommandSpec.create().interpolateVariables(false);
        spec.parser()
                .expandAtFiles(false) // @path is a mention, not a file of arguments
                .overwrittenOptionsAllowed(true)
                .allowSubcommandsAsOptionParameters(true)
                .collectErrors(true);
        flags.forEach(flag -> spec.addOption(option.apply(flag).build()));
        return new CommandLine(spec.addPositional(operands.build()));
    }

    private static PositionalParamSpec.Builder words() {
        return PositionalParamSpec.builder()
                .index("0..*")
                .type(List.class)
                .auxiliaryTypes(String.class)
                .hidden(true);
    }

    /** Each option takes time to build, so picocli first gets only those that can be among the arguments. */
    private static Options asTask(List<String> arguments) throws ConfigException {
        String[] words = arguments.toArray(new String[0]);
        ParseResult result =
                command(Flag.writtenIn(arguments), Grammar::option, words()).parseArgs(words);
        if (!result.errors().isEmpty()) { // the advice may name any option
            result = model(List.of(), Grammar::option).parseArgs(words);
        }
        requireNoErrors(result);
        return new Options(Optional.empty(), valuesIn(result), wordsIn(result));
    }

    private static Optional<Options> asSubcommand(List<String> arguments, List<Subcommand> named)
            throws ConfigException {
        ParseResult result = model(named, Grammar::option).parseArgs(arguments.toArray(new String[0]));
        List<String> path = new ArrayList<>();
        ParseResult last = result;
        while (last.hasSubcommand() && wordsIn(last).isEmpty()) {
            last = last.subcommand();
            path.add(last.commandSpec().name());
            if (last.commandSpec().options().isEmpty() && !last.unmatched().isEmpty()) {
                return Optional.empty(); // as in "wick mcp --yolo"
            }
        }
        List<String> words = wordsIn(last);
        if (path.isEmpty() && !words.isEmpty() && !words.get(0).equals("mcp")) {
            path.add(words.get(0)); // after "--", which ends only the options
            words = words.subList(1, words.size());
        }
        Optional<Subcommand> command =
                named.stream().filter(each -> each.words().equals(path)).findFirst();
        Options options = new Options(command, valuesIn(result), words);
        if (command.isEmpty()
                || last.hasSubcommand()
                || options.has(Flag.PRINT)
                || options.has(Flag.INTERACTIVE)
                || !command.get().isMeantBy(options.words())) {
            return Optional.empty();
        }
        requireNoErrors(result);
        if (!command.get().takes(options.words().size()) && !options.has(Flag.HELP) && !options.has(Flag.VERSION)) {
            throw command.get().wrongUsage();
        }
        return Optional.of(options);
    }

    /** In {@code --think "fix it"}, the next word is the task rather than an effort. */
    private static boolean supplyEffort(
            Stack<String> rest, CommandSpec command, ArgSpec option, Map<String, Object> info) {
        if (!"=".equals(info.get("separator"))
                && (rest.isEmpty() || Effort.named(rest.peek()).isEmpty())) {
            rest.push(Effort.HIGH.word());
        }
        return false;
    }

    /** The options of "mcp add" end at a server's program, whose own arguments may look like them. */
    private static void takeServer(Stack<String> rest, ArgSpec operands, CommandSpec command) {
        List<String> words = new ArrayList<>(requireNonNullElse(operands.getValue(), List.<String>of()));
        do {
            words.add(rest.pop());
        } while (words.size() > 1 && !McpCommand.isUrl(words.get(1)) && !rest.isEmpty());
        operands.setValue(words);
    }

    /** This is no picocli converter, since that would also refuse a value that a later one replaces. */
    private static void requireValid(Flag flag, String text) throws ConfigException {
        Phrase remedy = switch (flag) {
            case THINK ->
                unless(
                        Effort.named(text).isPresent(),
                        oneOf(Stream.of(Effort.values()).map(Effort::word).toList()));
            case THINK_BUDGET -> unless(text.matches("\\d{1,15}"), phrase("Give a whole number."));
            case MAX_TURNS, BUDGET -> unless(text.matches("(?!0+$)\\d{1,15}"), phrase("Give a whole number above 0."));
            case MAX_COST ->
                unless(
                        text.matches("(?![0.]+$)\\d{0,9}\\.?\\d{1,9}"),
                        phrase("Give a number of dollars above 0, such as 0.50."));
            case OUTPUT_FORMAT -> unless(Options.FORMATS.contains(text), oneOf(Options.FORMATS));
            // Listing the languages is slow, so it is done only for a mistake.
            case LANG ->
                Catalogue.find(text).isPresent()
                        ? Phrase.NONE
                        : oneOf(Catalogue.names().keySet());
            default -> Phrase.NONE;
        };
        if (!remedy.isEmpty()) {
            throw new ConfigException(
                    Phrase.sentences(phrase("{0} cannot be \"{1}\".", flag.longName(), text), remedy));
        }
    }

    private static Phrase unless(boolean isValid, Phrase remedy) {
        return isValid ? Phrase.NONE : remedy;
    }

    private static Phrase oneOf(Collection<String> values) {
        return phrase("Give one of {0}.", Phrase.list(values));
    }

    private static List<String> wordsIn(ParseResult result) {
        return requireNonNullElse(
                result.commandSpec().positionalParameters().get(0).getValue(), List.of());
    }

    /** Of a command and its subcommands, in the order in which they were given. */
    private static Map<Flag, List<String>> valuesIn(ParseResult result) {
        Map<Flag, List<String>> values = new LinkedHashMap<>();
        for (ParseResult part = result; part != null; part = part.subcommand()) {
            for (OptionSpec option : part.matchedOptionsSet()) {
                if (!Boolean.FALSE.equals(option.getValue())) { // as in --yolo=false
                    values.computeIfAbsent(Flag.named(option.longestName()), flag -> new ArrayList<>())
                            .addAll(option.stringValues());
                }
            }
        }
        return values;
    }

    private static void requireNoErrors(ParseResult result) throws ConfigException {
        for (ParseResult part = result; part != null; part = part.subcommand()) {
            if (!part.errors().isEmpty()) {
                throw new ConfigException(describe(part.errors().get(0), part.commandSpec()));
            }
        }
    }

    /** picocli's own messages are only in English. */
    private static Phrase describe(Exception error, CommandSpec command) {
        if (error instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            String unknown = masked(unmatched.getUnmatched().get(0).split("=", 2)[0]);
            List<String> known =
                    command.options().stream().map(OptionSpec::longestName).toList();
            return phrase(
                    "There is no option {0}. {1}\nSee wick --help. Put -- before a task that starts with a hyphen.",
                    unknown, Spelling.suggest(unknown, known));
        }
        if (error instanceof CommandLine.MissingParameterException missing
                && !missing.getMissing().isEmpty()
                && missing.getMissing().get(0) instanceof OptionSpec option) {
            return phrase(
                    "{0} needs a value. Write {0} {1}, or see wick --help.", option.longestName(), option.paramLabel());
        }
        if (error instanceof CommandLine.ParameterException wrong
                && wrong.getArgSpec() instanceof OptionSpec option
                && option.arity().max() == 0) {
            return phrase("{0} does not take a value. Write it alone, or see wick --help.", option.longestName());
        }
        return phrase(
                "wick cannot read the command line ({0}). See wick --help.",
                masked(String.valueOf(error.getMessage())));
    }

    /** What an error quotes may be a bot's token that was put in the wrong place. */
    private static String masked(String text) {
        return text.replaceAll("\\d+:[\\w-]{9,}", "[masked]");
    }
}
