package dev.wick.front.tui;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.base.Cancellation;
import dev.wick.config.ApiBase;
import dev.wick.config.ApiKey;
import dev.wick.config.ConfigException;
import dev.wick.front.tui.edit.Draft;
import dev.wick.front.tui.pane.Picker;
import dev.wick.front.tui.term.Frame;
import dev.wick.front.tui.term.Keys;
import dev.wick.front.tui.term.Terminal;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Wrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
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

    /** Asks a local server for its models. It is not called on the screen's thread. */
    public interface Lister {
        List<String> modelsAt(String address, Cancellation cancellation) throws ConfigException;
    }

    private record Option(String backend, String label, String note) {
        /** The row's key, or a space. The mainland addresses have none, since there are only nine. */
        String digit() {
            return NUMBERED.contains(this) ? String.valueOf(NUMBERED.indexOf(this) + 1) : " ";
        }
    }

    private static final String LOCAL_ADDRESS = "http://localhost:11434/v1";
    private static final List<Option> OPTIONS = List.of(
            new Option("anthropic", "Claude", "Anthropic API key"),
            new Option("deepseek", "DeepSeek", "API key"),
            new Option("openai", "OpenAI", "API key"),
            new Option(LOCAL, "Local server", "Ollama, llama.cpp…"),
            new Option(DEMO, "Try the demo", "no key, no network"),
            new Option("qwen", "Qwen", "dashscope-intl.aliyuncs.com"),
            new Option("qwen-cn", "Qwen (China)", "dashscope.aliyuncs.com"),
            new Option("kimi", "Kimi", "api.moonshot.ai"),
            new Option("kimi-cn", "Kimi (China)", "api.moonshot.cn"),
            new Option("glm", "GLM", "api.z.ai"),
            new Option("glm-cn", "GLM (China)", "open.bigmodel.cn"),
            new Option("gemini", "Gemini", "API key"));
    private static final List<Option> NUMBERED =
            OPTIONS.stream().filter(option -> !option.backend().endsWith("-cn")).toList();

    private final Terminal terminal;
    private final String keyFile;
    private final Draft draft = new Draft();
    private final Picker picker;
    private @Nullable Option chosen;
    private @Nullable Choice result;
    private String problem = "";
    private boolean cancelled;
    private final Lister lister;
    /** The local server's models, from when it is asked until the user goes back. */
    private @Nullable ServerModels models;

    /** {@code keyFile} is where the caller will store a key. */
    public SetupScreen(Terminal terminal, String keyFile, Lister lister) {
        this.lister = lister;
        this.terminal = terminal;
        this.keyFile = keyFile;
        this.picker = new Picker(
                "",
                Picker.items(
                        OPTIONS,
                        (option, width) -> Line.of(option.digit() + " ", Role.MUTED)
                                .plus(Line.of(option.label(), Role.TEXT).fitted(14))
                                .plus(option.note(), Role.MUTED),
                        this::choose),
                0);
    }

    /** Empty if the user left. */
    public Optional<Choice> run() throws InterruptedException {
        while (result == null && !cancelled && !terminal.hasHungUp()) {
            terminal.draw(frame());
            for (KeyStroke key : terminal.await(Long.MAX_VALUE)) {
                cancelled |= Keys.is(key, "ctrl+c", "ctrl+d");
                if (models != null) {
                    inModels(models, key);
                } else if (chosen == null) {
                    inList(key);
                } else {
                    inEntry(chosen, key);
                }
            }
            if (models != null) {
                models.catchUp();
            }
        }
        return Optional.ofNullable(result);
    }

    private void choose(Option option) {
        chosen = option;
        problem = "";
        draft.set("");
        if (option.backend().equals(DEMO)) {
            result = new Choice(DEMO, "", "");
        }
    }

    private void inList(KeyStroke key) {
        if (Keys.isTyped(key) && Character.digit(Keys.text(key).charAt(0), 10) > 0) {
            choose(NUMBERED.get(Character.digit(Keys.text(key).charAt(0), 10) - 1));
        } else if (Keys.is(key, "enter")) {
            picker.choose();
        } else if (Keys.is(key, "down", "wheel-down", "tab")) {
            picker.move(1);
        } else if (Keys.is(key, "up", "wheel-up")) {
            picker.move(-1);
        } else if (Keys.is(key, "esc")) {
            cancelled = true;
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
                problem = "";
                models = new ServerModels(
                        lister, address, terminal::wake, model -> result = new Choice(LOCAL, address, model));
            } else if (ApiKey.isWellFormed(value)) {
                result = new Choice(option.backend(), value, "");
            } else {
                problem = value.isEmpty()
                        ? "Paste the key first."
                        : "A key has no spaces and only ASCII characters. Ctrl+U clears it.";
            }
        } catch (ConfigException e) {
            problem = String.valueOf(e.getMessage());
        }
    }

    private Frame frame() {
        if (models != null) {
            return listFrame(models.question(), models::lines, models.hint());
        }
        return chosen == null
                ? listFrame("Where does your model run?", picker::lines, "↑↓ and Enter, or a digit · Esc quits")
                : entryFrame(chosen);
    }

    private Frame listFrame(String question, BiFunction<Integer, Integer, List<Line>> list, String hint) {
        List<Line> rows = heading(question);
        int top = rows.size();
        rows.addAll(list.apply(width(), Math.max(1, terminal.getTerminalSize().getRows() - top - 1)));
        int caretRow = IntStream.range(top, rows.size())
                .filter(y -> rows.get(y).text().startsWith("▸"))
                .findFirst()
                .orElse(top);
        if (rows.size() + 1 < terminal.getTerminalSize().getRows()) {
            rows.add(Line.EMPTY);
        }
        rows.add(Line.of(hint, Role.MUTED));
        return frame(rows, 0, caretRow);
    }

    private Frame entryFrame(Option option) {
        boolean local = option.backend().equals(LOCAL);
        List<Line> rows = heading(local ? "The server's address:" : "Paste your " + option.label() + " API key:");
        String shown = local ? draft.text() : "*".repeat(draft.text().length());
        Line entry = Line.of("› ", Role.ACCENT.bold())
                .plus(shown.substring(Math.max(0, shown.length() - Math.max(1, width() - 3))), Role.TEXT);
        int caretRow = rows.size();
        rows.add(entry.plus(local && shown.isEmpty() ? LOCAL_ADDRESS : "", Role.MUTED));
        rows.addAll(Wrapper.paragraphs(problem, Role.ERROR.style(), width()));
        String note = local
                ? "Ollama listens on port 11434, llama.cpp on 8080, LM Studio on 1234 and vLLM on 8000."
                : "It will be kept in " + keyFile + ", which only you can read.";
        rows.addAll(Wrapper.paragraphs(note + "\nEnter saves · Esc goes back", Role.MUTED.style(), width()));
        return frame(rows, entry.width(), caretRow);
    }

    private List<Line> heading(String question) {
        Line name = Line.of("wick", Role.ACCENT.bold()).plus("  set-up", Role.MUTED);
        Line ask = Line.of(question, Role.TEXT.bold());
        return new ArrayList<>(
                terminal.getTerminalSize().getRows() >= 14
                        ? List.of(name, Line.EMPTY, ask, Line.EMPTY)
                        : List.of(name, ask));
    }

    private int width() {
        return Math.max(4, terminal.getTerminalSize().getColumns() - 1);
    }

    private static Frame frame(List<Line> rows, int caretColumn, int caretRow) {
        return new Frame(Wrapper.hanging(Line.spaces(1), rows), caretColumn + 1, caretRow, 0, List.of());
    }
}
