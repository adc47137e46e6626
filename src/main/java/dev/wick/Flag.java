package dev.wick;

/** The options. {@code value} names what one takes: "" for nothing, and in brackets if it may be left out. */
enum Flag {
    BACKEND(
            "--backend",
            "NAME",
            "anthropic, deepseek, openai, responses, a preset such as ollama, or a configured name"),
    API_BASE("--api-base", "URL", "the model server's address"),
    MODEL("-m --model", "ID", "any model id; a local server's default is the first that it lists"),
    THINK("--think", "[EFFORT]", "off, minimal, low, medium, high (the default), xhigh or max"),
    THINK_BUDGET("--think-budget", "N", "thinking tokens"),
    APPROVE("--approve", "", "ask before every tool call"),
    APPROVE_BASH("--approve-bash", "", "ask before every command, but not before edits in the workspace"),
    YOLO("--yolo", "", "ask only before dangerous commands"),
    PLAN("--plan", "", "change nothing until you accept the model's plan"),
    SANDBOX("--sandbox", "", "confine commands to the workspace, with no network"),
    ALLOW_HTTP("--allow-http", "", "let the web tools run without asking"),
    NO_PARALLEL("--no-parallel", "", "run read-only calls one at a time"),
    TRUST("--trust", "", "accept this project's .wick/config.json"),
    CONTINUE("-c --continue", "", "go on with this folder's latest session"),
    RESUME("-r --resume", "[ID]", "go on with a session, by id or from a list"),
    NO_MEMORY("--no-memory", "", "neither read nor save notes"),
    MAX_TURNS("--max-turns", "N", "stop after N model requests for one message"),
    BUDGET("--budget", "TOKENS", "stop after this many tokens"),
    MAX_COST("--max-cost", "USD", "stop after this many dollars"),
    PRINT("-p --print", "", "run headless: the reply on stdout, progress on stderr"),
    INTERACTIVE("-i --interactive", "", "use the full screen even if stdout is no terminal"),
    QUIET("--quiet", "", "print no progress"),
    OUTPUT_FORMAT("--output-format", "FORMAT", "text, json or stream-json; runs headless"),
    TELEGRAM("--telegram", "", "serve a Telegram bot instead of the screen"),
    BOT_TOKEN("--bot-token", "TOKEN", "the bot's token; other users cannot see TELEGRAM_BOT_TOKEN"),
    THEME("--theme", "NAME", "dark, light, high-contrast, mono, or another that /theme lists"),
    SETUP("--setup", "", "choose a backend and store its key"),
    DEMO("--demo", "", "watch a recorded model work; needs no key or network"),
    HELP("-h --help", "", "show this help"),
    VERSION("-V --version", "", "show the version");

    private final String names;
    private final String value;
    private final String meaning;

    Flag(String names, String value, String meaning) {
        this.names = names;
        this.value = value;
        this.meaning = meaning;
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
