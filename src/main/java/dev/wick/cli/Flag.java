package dev.wick.cli;

import java.util.List;
import java.util.stream.Stream;

/**
 * The options. {@code heading} is where the help lists one; in lower case, it is the subcommand that alone takes it.
 * {@code value} names what one takes: "" for nothing, and in brackets if it may be left out. Each can be repeated, and
 * {@link Options} gives either its last value or all of them.
 */
enum Flag {
    BACKEND(
            "Model",
            "--backend",
            "NAME",
            "anthropic, deepseek, openai, responses, a preset such as ollama, or a configured name"),
    API_BASE("Model", "--api-base", "URL", "the model server's address"),
    MODEL("Model", "-m --model", "ID", "any model id; a local server's default is the first that it lists"),
    THINK("Model", "--think", "[EFFORT]", "off, minimal, low, medium, high (the default), xhigh or max"),
    THINK_BUDGET("Model", "--think-budget", "N", "thinking tokens"),
    ACCEPT_EDITS("Approval", "--accept-edits", "", "do not ask before edits in the workspace"),
    APPROVE("Approval", "--approve", "", "ask before every tool call"),
    APPROVE_BASH("Approval", "--approve-bash", "", "ask before every command, but not before edits in the workspace"),
    YOLO("Approval", "--yolo", "", "ask only before dangerous commands"),
    ALLOW("Approval", "--allow", "RULE", "an allow rule for this run, such as 'Bash(npm test *)'; can be repeated"),
    ADD_DIR("Approval", "--add-dir", "PATH", "a further workspace folder; can be repeated"),
    PLAN("Approval", "--plan", "", "change nothing until you accept the model's plan"),
    SANDBOX("Approval", "--sandbox", "", "confine commands to the workspace, with no network"),
    NO_SANDBOX("Approval", "--no-sandbox", "", "resume a sandboxed session without the sandbox"),
    ALLOW_HTTP("Approval", "--allow-http", "", "let the web tools run without asking"),
    NO_PARALLEL("Approval", "--no-parallel", "", "run read-only calls one at a time"),
    TRUST("Approval", "--trust", "", "accept this project's .wick/config.json"),
    CONTINUE("Sessions", "-c --continue", "", "go on with this folder's latest session"),
    RESUME("Sessions", "-r --resume", "[ID]", "go on with a session, by id or from a list"),
    NO_MEMORY("Sessions", "--no-memory", "", "neither read nor save notes"),
    MAX_TURNS("Limits", "--max-turns", "N", "stop after N model requests for one message"),
    BUDGET("Limits", "--budget", "TOKENS", "stop after this many tokens"),
    MAX_COST("Limits", "--max-cost", "USD", "stop after this many dollars"),
    PRINT("Headless", "-p --print", "", "run headless: the reply on stdout, progress on stderr"),
    INTERACTIVE("Headless", "-i --interactive", "", "use the full screen even if stdout is no terminal"),
    QUIET("Headless", "--quiet", "", "print no progress"),
    OUTPUT_FORMAT("Headless", "--output-format", "FORMAT", "text, result, json or stream-json; runs headless"),
    TELEGRAM("Telegram", "--telegram", "", "serve a Telegram bot instead of the screen"),
    BOT_TOKEN("Telegram", "--bot-token", "TOKEN", "the bot's token; other users cannot see TELEGRAM_BOT_TOKEN"),
    LANG("Other", "--lang", "CODE", "the language of the screen and of messages: en, zh or ja"),
    THEME("Other", "--theme", "NAME", "dark, light, high-contrast, mono, or another that /theme lists"),
    SETUP("Other", "--setup", "", "choose a backend and store its key"),
    DEMO("Other", "--demo", "", "watch a recorded model work; needs no key or network"),
    HELP("Other", "-h --help", "", "show this help"),
    VERSION("Other", "-V --version", "", "show the version"),
    ALL("sessions", "--all", "", "list the recent sessions of every folder"),
    PROJECT("mcp", "--project", "", "use this project's .mcp.json instead of your own file"),
    SCOPE("mcp", "-s --scope", "SCOPE", "\"project\" is the same as --project"),
    TRANSPORT("mcp", "-t --transport", "TYPE", "\"sse\" for a server that has only the old transport"),
    ENV("mcp", "-e --env", "NAME=VALUE", "a variable for the server's program; can be repeated"),
    HEADER("mcp", "-H --header", "'NAME: VALUE'", "a header for the server's address; can be repeated");

    private final String heading;
    private final String names;
    private final String value;
    private final String meaning;

    Flag(String heading, String names, String value, String meaning) {
        this.heading = heading;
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
        return Stream.of(values()).filter(Flag::isGeneral).toList();
    }

    static List<Flag> under(String heading) {
        return Stream.of(values()).filter(flag -> flag.heading.equals(heading)).toList();
    }

    boolean isGeneral() {
        return Character.isUpperCase(heading.charAt(0));
    }

    String heading() {
        return heading;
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

    String meaning() {
        return meaning;
    }
}
