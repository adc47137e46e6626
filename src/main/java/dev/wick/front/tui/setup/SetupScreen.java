package dev.wick.front.tui.setup;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.base.UserLanguage;
import dev.wick.config.ApiBase;
import dev.wick.config.ApiKey;
import dev.wick.config.ConfigException;
import dev.wick.front.tui.edit.Draft;
import dev.wick.front.tui.pane.KeyLabels;
import dev.wick.front.tui.pane.Picker;
import dev.wick.front.tui.term.Frame;
import dev.wick.front.tui.term.Keys;
import dev.wick.front.tui.term.Terminal;
import dev.wick.text.Cells;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The first run: choose a backend and enter its key, give a local server's address, or take the demo. */
public final class SetupScreen {
    public static final String LOCAL = "local";
    public static final String DEMO = "demo";

    /**
     * What the user has set up.
     *
     * @param value a key, or an address for {@link #LOCAL}, or "" for {@link #DEMO}
     * @param model "" unless it was picked among a local server's
     */
    public record Choice(String backend, String value, String model) {}

    /** Tries an address or a key, and returns the models to pick from. It is not called on the screen's thread. */
    public interface Lister {
        List<String> modelsAt(Choice entered, Cancellation cancellation) throws ConfigException;
    }

    private record Option(String backend, Phrase label, Phrase note) {}

    private static final String LOCAL_ADDRESS = "http://localhost:11434/v1";
    private static final List<Option> OPTIONS = List.of(
            new Option("anthropic", Phrase.plain("Claude"), phrase("Anthropic API key")),
            new Option("deepseek", Phrase.plain("DeepSeek"), phrase("API key")),
            new Option("openai", Phrase.plain("OpenAI"), phrase("API key")),
            new Option(LOCAL, phrase("Local server"), phrase("Ollama, llama.cpp…")),
            new Option(DEMO, phrase("Try the demo"), phrase("no key, no network")),
            new Option("qwen", phrase("{0} (global)", "Qwen"), Phrase.plain("dashscope-intl.aliyuncs.com")),
            new Option("qwen-cn", phrase("Qwen (China)"), phrase("dashscope.aliyuncs.com")),
            new Option("kimi", phrase("{0} (global)", "Kimi"), Phrase.plain("api.moonshot.ai")),
            new Option("kimi-cn", phrase("Kimi (China)"), phrase("api.moonshot.cn")),
            new Option("glm", phrase("{0} (global)", "GLM"), Phrase.plain("api.z.ai")),
            new Option("glm-cn", phrase("GLM (China)"), Phrase.plain("open.bigmodel.cn")),
            new Option("gemini", Phrase.plain("Gemini"), phrase("API key")),
            new Option("qwen-coding", phrase("{0} (global)", "Qwen"), Phrase.plain("Coding Plan")),
            new Option("qwen-coding-cn", phrase("Qwen (China)"), Phrase.plain("Coding Plan")),
            new Option("qwen-token", phrase("{0} (global)", "Qwen"), Phrase.plain("Token Plan")),
            new Option("qwen-token-cn", phrase("Qwen (China)"), Phrase.plain("Token Plan")));

    /** The options that a digit picks. */
    private final List<Option> numbered;

    private final Terminal terminal;
    private final String keyFile;
    private final Draft draft = new Draft();
    private final Picker picker;
    private @Nullable Option chosen;
    private @Nullable Choice result;
    private Phrase problem = Phrase.NONE;
    private boolean cancelled;
    private final Lister lister;
    /** The server's answer, from when it is asked until the user goes back. */
    private @Nullable ServerModels models;

    /** {@code keyFile} is where the caller will store a key. */
    public SetupScreen(Terminal terminal, String keyFile, Lister lister) {
        this.lister = lister;
        this.terminal = terminal;
        this.keyFile = keyFile;
        List<String> first = Resources.json("first-choices.json")
                .get("backends")
                .get(UserLanguage.current().code())
                .items(Json::text);
        List<Option> options = OPTIONS.stream()
                .sorted(Comparator.comparingInt(
                        option -> first.contains(option.backend()) ? first.indexOf(option.backend()) : first.size()))
                .toList();
        this.numbered = options.stream()
                .filter(option ->
                        first.contains(option.backend()) || !option.backend().endsWith("-cn"))
                .limit(9)
                .toList();
        int column = OPTIONS.stream()
                        .mapToInt(option -> Cells.width(tr(option.label())))
                        .max()
                        .orElse(0)
                + 2;
        this.picker = new Picker(
                Phrase.NONE,
                Picker.items(
                        options,
                        (option, width) -> Line.of(
                                        numbered.contains(option) ? (numbered.indexOf(option) + 1) + " " : "  ",
                                        Role.MUTED)
                                .plus(Line.of(tr(option.label()), Role.TEXT).fitted(column))
                                .plus(tr(option.note()), Role.MUTED)
                                .truncated(width),
                        this::choose),
                0);
    }

    /** Empty if the user left. */
    public Optional<Choice> run() throws InterruptedException {
        while (result == null && !cancelled && !terminal.hasHungUp()) {
            terminal.draw(frame());
            terminal.await(Long.MAX_VALUE).forEach(this::handle);
            if (models != null) {
                models.catchUp();
            }
        }
        return Optional.ofNullable(result);
    }

    public void handle(KeyStroke key) {
        cancelled |= Keys.is(key, "ctrl+c", "ctrl+d");
        if (models != null) {
            inModels(models, key);
        } else if (chosen == null) {
            inList(key);
        } else {
            inEntry(chosen, key);
        }
    }

    private void choose(Option option) {
        chosen = option;
        problem = Phrase.NONE;
        draft.set("");
        if (option.backend().equals(DEMO)) {
            result = new Choice(DEMO, "", "");
        }
    }

    private void inList(KeyStroke key) {
        if (Keys.isTyped(key) && Character.digit(Keys.text(key).charAt(0), 10) > 0) {
            choose(numbered.get(Character.digit(Keys.text(key).charAt(0), 10) - 1));
        } else if (Keys.is(key, "esc")) {
            cancelled = true;
        } else {
            SetupPage.steer(picker, key);
        }
    }

    private void inModels(ServerModels list, KeyStroke key) {
        if (Keys.is(key, "esc")) {
            list.cancel();
            models = null;
        } else {
            list.handle(key);
        }
    }

    private void inEntry(Option option, KeyStroke key) {
        if (Keys.isText(key)) {
            draft.replace(draft.caret(), draft.caret(), Keys.text(key).strip());
        } else if (Keys.is(key, "backspace")) {
            draft.deleteTo(draft.before(draft.caret()));
        } else if (Keys.is(key, "ctrl+u", "ctrl+w")) {
            draft.set("");
        } else if (Keys.is(key, "esc")) {
            chosen = null;
        } else if (Keys.is(key, "enter")) {
            accept(option, draft.text());
        }
    }

    private void accept(Option option, String value) {
        try {
            if (option.backend().equals(LOCAL)) {
                String address = value.isEmpty() ? LOCAL_ADDRESS : value;
                ApiBase.parse(address);
                problem = Phrase.NONE;
                tryOut(new Choice(LOCAL, address, ""));
            } else if (ApiKey.isWellFormed(value)) {
                tryOut(new Choice(option.backend(), value, ""));
            } else {
                problem = value.isEmpty()
                        ? phrase("Paste the key first.")
                        : phrase("A key has no spaces and only ASCII characters. Ctrl+U clears it.");
            }
        } catch (ConfigException e) {
            problem = e.explanation();
        }
    }

    private void tryOut(Choice entered) {
        models = new ServerModels(
                lister,
                entered,
                terminal::wake,
                model -> result = new Choice(entered.backend(), entered.value(), model));
    }

    public Frame frame() {
        SetupPage page = new SetupPage(terminal);
        if (models != null) {
            return page.list(models.question(), models::lines, models.hint());
        }
        if (chosen == null) {
            return page.list(
                    tr("Where does your model run?"),
                    picker::lines,
                    KeyLabels.hints(phrase("↑↓ and Enter, or a digit"), phrase("Esc quits")));
        }
        return entryFrame(chosen, page);
    }

    private Frame entryFrame(Option option, SetupPage page) {
        boolean local = option.backend().equals(LOCAL);
        List<Line> rows =
                page.heading(local ? tr("The server's address:") : tr("Paste your {0} API key:", option.label()));
        String shown = local ? draft.text() : "*".repeat(draft.text().length());
        Line entry = Line.of("› ", Role.ACCENT.bold())
                .plus(shown.substring(Math.max(0, shown.length() - Math.max(1, page.width() - 3))), Role.TEXT);
        int caretRow = rows.size();
        rows.add(entry.plus(local && shown.isEmpty() ? LOCAL_ADDRESS : "", Role.MUTED));
        rows.addAll(page.paragraphs(tr(problem), Role.ERROR));
        String note = local
                ? tr("Ollama listens on port 11434, llama.cpp on 8080, LM Studio on 1234 and vLLM on 8000.")
                : tr("It will be kept in {0}, which only you can read.", keyFile);
        rows.addAll(page.paragraphs(
                note + "\n" + KeyLabels.hints(phrase("Enter saves"), phrase("Esc goes back")), Role.MUTED));
        return page.frame(rows, entry.width(), caretRow);
    }
}
