package dev.wick.cli;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The options. {@code value} names what one takes: "" for nothing, and in brackets if it may be left out. */
enum Flag {
    BACKEND(
            Group.MODEL,
            "--backend",
            "NAME",
            "anthropic, deepseek, openai, responses, a preset such as ollama, or a configured name"),
    API_BASE(Group.MODEL, "--api-base", "URL", "the model server's address"),
    MODEL(Group.MODEL, "-m --model", "ID", "any model id; a local server's default is the first that it lists"),
    THINK(Group.MODEL, "--think", "[EFFORT]", "off, minimal, low, medium, high (the default), xhigh or max"),
    THINK_BUDGET(Group.MODEL, "--think-budget", "N", "thinking tokens"),
    APPROVE(Group.APPROVAL, "--approve", "", "ask before every tool call"),
    APPROVE_BASH(
            Group.APPROVAL, "--approve-bash", "", "ask before every command, but not before edits in the workspace"),
    YOLO(Group.APPROVAL, "--yolo", "", "ask only before dangerous commands"),
    PLAN(Group.APPROVAL, "--plan", "", "change nothing until you accept the model's plan"),
    SANDBOX(Group.APPROVAL, "--sandbox", "", "confine commands to the workspace, with no network"),
    NO_SANDBOX(Group.APPROVAL, "--no-sandbox", "", "resume a sandboxed session without the sandbox"),
    ALLOW_HTTP(Group.APPROVAL, "--allow-http", "", "let the web tools run without asking"),
    NO_PARALLEL(Group.APPROVAL, "--no-parallel", "", "run read-only calls one at a time"),
    TRUST(Group.APPROVAL, "--trust", "", "accept this project's .wick/config.json"),
    CONTINUE(Group.SESSIONS, "-c --continue", "", "go on with this folder's latest session"),
    RESUME(Group.SESSIONS, "-r --resume", "[ID]", "go on with a session, by id or from a list"),
    NO_MEMORY(Group.SESSIONS, "--no-memory", "", "neither read nor save notes"),
    MAX_TURNS(Group.LIMITS, "--max-turns", "N", "stop after N model requests for one message"),
    BUDGET(Group.LIMITS, "--budget", "TOKENS", "stop after this many tokens"),
    MAX_COST(Group.LIMITS, "--max-cost", "USD", "stop after this many dollars"),
    PRINT(Group.HEADLESS, "-p --print", "", "run headless: the reply on stdout, progress on stderr"),
    INTERACTIVE(Group.HEADLESS, "-i --interactive", "", "use the full screen even if stdout is no terminal"),
    QUIET(Group.HEADLESS, "--quiet", "", "print no progress"),
    OUTPUT_FORMAT(Group.HEADLESS, "--output-format", "FORMAT", "text, json or stream-json; runs headless"),
    TELEGRAM(Group.TELEGRAM, "--telegram", "", "serve a Telegram bot instead of the screen"),
    BOT_TOKEN(Group.TELEGRAM, "--bot-token", "TOKEN", "the bot's token; other users cannot see TELEGRAM_BOT_TOKEN"),
    THEME(Group.OTHER, "--theme", "NAME", "dark, light, high-contrast, mono, or another that /theme lists"),
    SETUP(Group.OTHER, "--setup", "", "choose a backend and store its key"),
    DEMO(Group.OTHER, "--demo", "", "watch a recorded model work; needs no key or network"),
    HELP(Group.OTHER, "-h --help", "", "show this help"),
    VERSION(Group.OTHER, "-V --version", "", "show the version");

    /** The headings of the help. */
    enum Group {
        MODEL,
        APPROVAL,
        SESSIONS,
        LIMITS,
        HEADLESS,
        TELEGRAM,
        OTHER;

        String title() {
            return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
        }
    }

    private final Group group;
    private final String names;
    private final String value;
    private final String meaning;

    Flag(Group group, String names, String value, String meaning) {
        this.group = group;
        this.names = names;
        this.value = value;
        this.meaning = meaning;
    }

    static @Nullable Flag named(String name) {
        for (Flag flag : values()) {
            if (List.of(flag.names()).contains(name)) {
                return flag;
            }
        }
        return null;
    }

    Group group() {
        return group;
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

    boolean valueIsOptional() {
        return value.startsWith("[");
    }

    String meaning() {
        return meaning;
    }
}
