package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static picocli.CommandLine.ScopeType.INHERIT;

import dev.wick.app.ChatApp;
import dev.wick.app.SessionSpec;
import dev.wick.config.ConfigException;
import dev.wick.config.Effort;
import dev.wick.config.Thinking;
import dev.wick.front.headless.Headless;
import dev.wick.policy.rule.Rule;
import dev.wick.protocol.Command;
import dev.wick.protocol.Mode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The {@code wick} command: its options, in the groups that the help shows, and the task. picocli fills the fields. An option may
 * stand before or after a {@link Subcommand}, and if it is repeated, its last value counts.
 */
@CommandLine.Command(name = "wick")
final class Options {

    // Each name is a heading of the help. An @ArgGroup would do, but builds its synopsis at every start.
    @Mixin(name = "Model:")
    Model model = new Model();

    @Mixin(name = "Approval:")
    Approval approval = new Approval();

    @Mixin(name = "Sessions:")
    Session session = new Session();

    @Mixin(name = "Limits:")
    Spending limits = new Spending();

    @Mixin(name = "Headless:")
    Printing headless = new Printing();

    @Mixin(name = "Chats:")
    Chat chat = new Chat();

    @Mixin(name = "Other:")
    Other other = new Other();

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    /** The long names of the options that were given. */
    final Set<String> given = new HashSet<>();

    static final class Model {
        @Option(
                names = "--backend",
                paramLabel = "NAME",
                scope = INHERIT,
                completionCandidates = OptionValues.BackendName.class,
                description =
                        "anthropic, deepseek, openai, responses, a preset such as ollama, or a name from your settings")
        @Nullable
        String backend;

        @Option(names = "--api-base", paramLabel = "URL", scope = INHERIT, description = "the model server's address")
        @Nullable
        String apiBase;

        @Option(
                names = {"-m", "--model"},
                paramLabel = "ID",
                scope = INHERIT,
                description = "any model id; with a local server, the default is its first model")
        @Nullable
        String id;

        @Option(
                names = "--think",
                paramLabel = "EFFORT",
                arity = "0..1",
                scope = INHERIT,
                preprocessor = OptionValues.EffortWord.class,
                converter = OptionValues.EffortWord.class,
                completionCandidates = OptionValues.EffortWord.class,
                description = "off, minimal, low, medium, high (the default), xhigh or max")
        @Nullable
        Effort effort;

        @Option(
                names = "--think-budget",
                paramLabel = "N",
                scope = INHERIT,
                converter = OptionValues.WholeNumber.class,
                description = "how many tokens the model may use for thinking")
        @Nullable
        Long thinkingBudget;

        final List<String> fallback = new ArrayList<>();

        @Option(
                names = "--fallback",
                paramLabel = "MODEL",
                scope = INHERIT,
                description = "a model that takes over when the present one cannot answer; can be repeated")
        void addFallback(String name) {
            fallback.add(name);
        }

        SessionSpec.Model chosen() {
            Optional<Thinking> thinking = thinkingBudget == null
                    ? Optional.ofNullable(effort).map(Thinking::of)
                    : Optional.of(
                            new Thinking(effort == null ? Effort.forBudget(thinkingBudget) : effort, thinkingBudget));
            return new SessionSpec.Model(
                    Optional.ofNullable(backend),
                    Optional.ofNullable(apiBase),
                    Optional.ofNullable(id),
                    thinking,
                    fallback);
        }
    }

    static final class Approval {
        // Methods fill these, since picocli would start a new list after a subcommand.
        final List<Rule> rules = new ArrayList<>();
        final List<String> folders = new ArrayList<>();

        @Option(names = "--accept-edits", scope = INHERIT, description = "do not ask before edits in the workspace")
        boolean acceptEdits;

        @Option(names = "--approve", scope = INHERIT, description = "ask before every tool call")
        boolean askAll;

        @Option(
                names = "--approve-bash",
                scope = INHERIT,
                description = "ask before every command, but not before edits in the workspace")
        boolean askCommands;

        @Option(names = "--yolo", scope = INHERIT, description = "ask only before dangerous commands")
        boolean yolo;

        @Option(
                names = "--allow",
                paramLabel = "RULE",
                scope = INHERIT,
                converter = OptionValues.AllowRule.class,
                description = "an allow rule for this run, such as 'Bash(npm test *)'; can be repeated")
        void allow(Rule rule) {
            rules.add(rule);
        }

        @Option(
                names = "--add-dir",
                paramLabel = "PATH",
                scope = INHERIT,
                description = "another folder for the workspace; can be repeated")
        void addFolder(String path) {
            folders.add(path);
        }

        @Option(names = "--plan", scope = INHERIT, description = "change nothing until you accept the model's plan")
        boolean plan;

        @Option(
                names = "--sandbox",
                scope = INHERIT,
                description = "keep commands inside the workspace, with no network")
        boolean sandbox;

        @Option(
                names = "--sandbox-network",
                scope = INHERIT,
                description = "keep commands inside the workspace, with the machine's network")
        boolean sandboxNetwork;

        @Option(names = "--no-sandbox", scope = INHERIT, description = "resume a sandboxed session without the sandbox")
        boolean noSandbox;

        @Option(names = "--allow-http", scope = INHERIT, description = "let the web tools run without asking")
        boolean allowHttp;

        @Option(names = "--no-parallel", scope = INHERIT, description = "run read-only calls one at a time")
        boolean noParallel;

        @Option(names = "--trust", scope = INHERIT, description = "trust this project's .wick/config.json")
        boolean trust;

        Mode mode() {
            if (acceptEdits) {
                return Mode.ACCEPT_EDITS;
            }
            if (askAll) {
                return Mode.ASK_ALL;
            }
            if (askCommands) {
                return Mode.AUTO_EDIT;
            }
            return yolo ? Mode.YOLO : Mode.ASK;
        }
    }

    static final class Session {
        @Option(
                names = {"-c", "--continue"},
                scope = INHERIT,
                description = "continue this folder's latest session")
        boolean latest;

        /** It is "" if the user is to pick one from a list. */
        @Option(
                names = {"-r", "--resume"},
                paramLabel = "ID",
                arity = "0..1",
                scope = INHERIT,
                description = "continue a session, by id or from a list")
        @Nullable
        String resume;

        @Option(
                names = {"-w", "--worktree"},
                paramLabel = "NAME",
                scope = INHERIT,
                converter = OptionValues.TaskName.class,
                description = "work in the task tree NAME, and make it if needed")
        @Nullable
        String worktree;

        @Option(names = "--no-memory", scope = INHERIT, description = "do not read or save notes")
        boolean noMemory;

        String task() {
            return worktree == null ? "" : worktree;
        }

        String id() {
            return resume == null ? "" : resume;
        }

        boolean isPicked() {
            return "".equals(resume);
        }

        boolean isEarlier() {
            return latest || resume != null;
        }
    }

    static final class Spending {
        @Option(
                names = "--until",
                paramLabel = "COMMAND",
                scope = INHERIT,
                converter = OptionValues.CommandText.class,
                description = "go on until this command passes; giving it approves it")
        @Nullable
        String until;

        @Option(
                names = "--max-turns",
                paramLabel = "N",
                scope = INHERIT,
                converter = OptionValues.Count.class,
                description = "stop after N model requests for one message")
        long requests;

        @Option(
                names = "--budget",
                paramLabel = "TOKENS",
                scope = INHERIT,
                converter = OptionValues.Count.class,
                description = "stop after this many tokens")
        long tokens;

        @Option(
                names = "--max-cost",
                paramLabel = "USD",
                scope = INHERIT,
                converter = OptionValues.Dollars.class,
                description = "stop after this many dollars")
        double dollars;
    }

    static final class Printing {
        @Option(
                names = {"-p", "--print"},
                scope = INHERIT,
                description = "run headless: the reply on stdout, progress on stderr")
        boolean print;

        @Option(
                names = {"-i", "--interactive"},
                scope = INHERIT,
                description = "use the full screen even if stdout is not a terminal")
        boolean interactive;

        @Option(names = "--quiet", scope = INHERIT, description = "do not print progress")
        boolean quiet;

        @Option(
                names = "--output-format",
                paramLabel = "FORMAT",
                scope = INHERIT,
                converter = OptionValues.FormatWord.class,
                completionCandidates = OptionValues.FormatWord.class,
                description = "text, result, json or stream-json; runs headless")
        Headless.@Nullable Format format;
    }

    static final class Chat {
        @Option(names = "--telegram", scope = INHERIT, description = "run a Telegram bot instead of the screen")
        boolean telegram;

        @Option(names = "--wechat", scope = INHERIT, description = "run a WeChat bot instead of the screen")
        boolean wechat;

        @Option(
                names = "--bot-token",
                paramLabel = "TOKEN",
                scope = INHERIT,
                description =
                        "the Telegram bot's token; TELEGRAM_BOT_TOKEN is safer, because other users cannot see it")
        @Nullable
        String token;
    }

    static final class Other {
        @Option(
                names = "--lang",
                paramLabel = "CODE",
                scope = INHERIT,
                converter = OptionValues.LanguageCode.class,
                description = "the language of the screen and of messages: en, zh or ja")
        @Nullable
        String language;

        @Option(
                names = "--theme",
                paramLabel = "THEME",
                scope = INHERIT,
                completionCandidates = OptionValues.ThemeName.class,
                description = "dark, light, high-contrast, mono, or another that /theme lists")
        @Nullable
        String theme;

        @Option(names = "--setup", scope = INHERIT, description = "choose a backend and store its key")
        boolean setup;

        @Option(names = "--demo", scope = INHERIT, description = "watch a recorded model work; needs no key or network")
        boolean demo;

        @Option(
                names = {"-h", "--help"},
                scope = INHERIT,
                description = "show this help")
        boolean help;

        @Option(
                names = {"-V", "--version"},
                scope = INHERIT,
                description = "show the version")
        boolean version;
    }

    String task() {
        return String.join(" ", words);
    }

    /** Send it before the task. */
    Optional<Command> goal() {
        return Optional.ofNullable(limits.until).map(check -> new Command.SetGoal("", check, true));
    }

    /** The app whose bot is to run, if any. */
    Optional<ChatApp> chatApp() {
        if (chat.wechat) {
            return Optional.of(ChatApp.WECHAT);
        }
        return chat.telegram ? Optional.of(ChatApp.TELEGRAM) : Optional.empty();
    }

    List<String> givenOf(String... names) {
        return Stream.of(names).filter(given::contains).toList();
    }

    /** These are not picocli's exclusive groups, which cannot compare an option before a subcommand with one after it. */
    void requireNoContradiction() throws ConfigException {
        requireAtMostOne("--accept-edits", "--approve", "--approve-bash", "--yolo");
        requireAtMostOne("--sandbox", "--no-sandbox");
        requireAtMostOne("--sandbox-network", "--no-sandbox");
        requireAtMostOne("--until", "--demo");
        requireAtMostOne("--worktree", "--resume", "--demo");
        requireAtMostOne("--print", "--interactive");
        requireAtMostOne("--continue", "--resume", "--demo");
        requireAtMostOne("--telegram", "--wechat");
        requireAtMostOne("--wechat", "--bot-token");
    }

    void requireAtMostOne(String... names) throws ConfigException {
        List<String> found = givenOf(names);
        if (found.size() > 1) {
            throw new ConfigException(
                    phrase("{0} and {1} contradict each other. Give only one.", found.get(0), found.get(1)));
        }
    }
}
