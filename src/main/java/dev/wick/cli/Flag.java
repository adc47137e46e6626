package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The options. {@code value} names what one takes: "" for nothing, and in brackets if it may be left out. Each can be repeated, and
 * {@link Options} gives either its last value or all of them.
 */
enum Flag {
    BACKEND(
            Section.MODEL,
            "--backend",
            "NAME",
            phrase("anthropic, deepseek, openai, responses, a preset such as ollama, or a name from your settings")),
    API_BASE(Section.MODEL, "--api-base", "URL", phrase("the model server's address")),
    MODEL(
            Section.MODEL,
            "-m --model",
            "ID",
            phrase("any model id; with a local server, the default is its first model")),
    THINK(Section.MODEL, "--think", "[EFFORT]", phrase("off, minimal, low, medium, high (the default), xhigh or max")),
    THINK_BUDGET(Section.MODEL, "--think-budget", "N", phrase("how many tokens the model may use for thinking")),
    ACCEPT_EDITS(Section.APPROVAL, "--accept-edits", "", phrase("do not ask before edits in the workspace")),
    APPROVE(Section.APPROVAL, "--approve", "", phrase("ask before every tool call")),
    APPROVE_BASH(
            Section.APPROVAL,
            "--approve-bash",
            "",
            phrase("ask before every command, but not before edits in the workspace")),
    YOLO(Section.APPROVAL, "--yolo", "", phrase("ask only before dangerous commands")),
    ALLOW(
            Section.APPROVAL,
            "--allow",
            "RULE",
            phrase("an allow rule for this run, such as 'Bash(npm test *)'; can be repeated")),
    ADD_DIR(Section.APPROVAL, "--add-dir", "PATH", phrase("another folder for the workspace; can be repeated")),
    PLAN(Section.APPROVAL, "--plan", "", phrase("change nothing until you accept the model's plan")),
    SANDBOX(Section.APPROVAL, "--sandbox", "", phrase("keep commands inside the workspace, with no network")),
    NO_SANDBOX(Section.APPROVAL, "--no-sandbox", "", phrase("resume a sandboxed session without the sandbox")),
    ALLOW_HTTP(Section.APPROVAL, "--allow-http", "", phrase("let the web tools run without asking")),
    NO_PARALLEL(Section.APPROVAL, "--no-parallel", "", phrase("run read-only calls one at a time")),
    TRUST(Section.APPROVAL, "--trust", "", phrase("trust this project's .wick/config.json")),
    CONTINUE(Section.SESSIONS, "-c --continue", "", phrase("continue this folder's latest session")),
    RESUME(Section.SESSIONS, "-r --resume", "[ID]", phrase("continue a session, by id or from a list")),
    NO_MEMORY(Section.SESSIONS, "--no-memory", "", phrase("do not read or save notes")),
    MAX_TURNS(Section.LIMITS, "--max-turns", "N", phrase("stop after N model requests for one message")),
    BUDGET(Section.LIMITS, "--budget", "TOKENS", phrase("stop after this many tokens")),
    MAX_COST(Section.LIMITS, "--max-cost", "USD", phrase("stop after this many dollars")),
    PRINT(Section.HEADLESS, "-p --print", "", phrase("run headless: the reply on stdout, progress on stderr")),
    INTERACTIVE(
            Section.HEADLESS, "-i --interactive", "", phrase("use the full screen even if stdout is not a terminal")),
    QUIET(Section.HEADLESS, "--quiet", "", phrase("do not print progress")),
    OUTPUT_FORMAT(
            Section.HEADLESS, "--output-format", "FORMAT", phrase("text, result, json or stream-json; runs headless")),
    TELEGRAM(Section.TELEGRAM, "--telegram", "", phrase("run a Telegram bot instead of the screen")),
    BOT_TOKEN(
            Section.TELEGRAM,
            "--bot-token",
            "TOKEN",
            phrase("the bot's token; TELEGRAM_BOT_TOKEN is safer, because other users cannot see it")),
    LANG(Section.OTHER, "--lang", "CODE", phrase("the language of the screen and of messages: en, zh or ja")),
    THEME(Section.OTHER, "--theme", "NAME", phrase("dark, light, high-contrast, mono, or another that /theme lists")),
    SETUP(Section.OTHER, "--setup", "", phrase("choose a backend and store its key")),
    DEMO(Section.OTHER, "--demo", "", phrase("watch a recorded model work; needs no key or network")),
    HELP(Section.OTHER, "-h --help", "", phrase("show this help")),
    VERSION(Section.OTHER, "-V --version", "", phrase("show the version")),
    ALL(Section.SESSIONS_COMMAND, "--all", "", phrase("list the recent sessions of every folder")),
    PROJECT(Section.MCP_COMMAND, "--project", "", phrase("use this project's .mcp.json instead of your own file")),
    SCOPE(Section.MCP_COMMAND, "-s --scope", "SCOPE", phrase("\"project\" is the same as --project")),
    TRANSPORT(
            Section.MCP_COMMAND,
            "-t --transport",
            "TYPE",
            phrase("\"sse\" for a server that has only the old transport")),
    ENV(Section.MCP_COMMAND, "-e --env", "NAME=VALUE", phrase("a variable for the server's program; can be repeated")),
    HEADER(
            Section.MCP_COMMAND,
            "-H --header",
            "'NAME: VALUE'",
            phrase("a header for the server's address; can be repeated"));

    /** Where the help lists an option. */
    enum Section {
        MODEL(phrase("Model:")),
        APPROVAL(phrase("Approval:")),
        SESSIONS(phrase("Sessions:")),
        LIMITS(phrase("Limits:")),
        HEADLESS(phrase("Headless:")),
        TELEGRAM(phrase("Telegram:")),
        OTHER(phrase("Other:")),
        SESSIONS_COMMAND("sessions"),
        MCP_COMMAND("mcp");

        private final Phrase title;
        /** The subcommand that alone takes these options, or "". */
        private final String command;

        Section(Phrase title) {
            this.title = title;
            this.command = "";
        }

        Section(String command) {
            this.title = phrase("Only for wick {0}:", command);
            this.command = command;
        }
    }

    private final Section section;
    private final String names;
    private final String value;
    private final Phrase meaning;

    Flag(Section section, String names, String value, Phrase meaning) {
        this.section = section;
        this.names = names;
        this.value = value;
        this.meaning = meaning;
    }

    static Flag named(String longName) {
        return Stream.of(values())
                .filter(flag -> flag.longName().equals(longName))
                .findFirst()
                .orElseThrow();
    }

    /** Those that belong to no subcommand. */
    static List<Flag> general() {
        return onlyFor("");
    }

    static List<Flag> onlyFor(String command) {
        return Stream.of(values())
                .filter(flag -> flag.section.command.equals(command))
                .toList();
    }

    /** The general ones whose name starts an argument. Short names can be joined, as in -pc, so all of those count. */
    static List<Flag> writtenIn(List<String> arguments) {
        Set<String> given = new HashSet<>();
        arguments.forEach(argument -> given.add(argument.split("=", 2)[0]));
        List<Flag> flags = new ArrayList<>();
        for (Flag flag : values()) {
            if (flag.section.command.isEmpty() && (flag.names.contains(" ") || given.contains(flag.longName()))) {
                flags.add(flag);
            }
        }
        return flags;
    }

    Phrase heading() {
        return section.title;
    }

    String[] names() {
        return names.split(" ", -1);
    }

    String longName() {
        return names.substring(names.indexOf("--"));
    }

    String value() {
        return value;
    }

    Phrase meaning() {
        return meaning;
    }
}
