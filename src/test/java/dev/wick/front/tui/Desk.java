package dev.wick.front.tui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.googlecode.lanterna.TerminalPosition;
import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.TextCharacter;
import com.googlecode.lanterna.graphics.BasicTextImage;
import com.googlecode.lanterna.graphics.TextImage;
import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.front.tui.command.Input;
import dev.wick.front.tui.command.KeyMap;
import dev.wick.front.tui.term.ColorDepth;
import dev.wick.front.tui.term.Frame;
import dev.wick.front.tui.term.Keyboard;
import dev.wick.front.tui.term.Terminal;
import dev.wick.front.tui.term.Themes;
import dev.wick.front.tui.window.Overlays;
import dev.wick.front.tui.window.Surroundings;
import dev.wick.front.tui.window.Ui;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Port;
import dev.wick.protocol.Preview;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Question;
import dev.wick.protocol.Report;
import dev.wick.protocol.Secrets;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import dev.wick.session.EventBus;
import dev.wick.session.Journal;
import dev.wick.testing.FakeDevice;
import dev.wick.testing.Scratch;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The screen without a terminal or an agent: the test publishes events, presses keys and moves the clock. */
final class Desk implements Port, AutoCloseable {
    final Scratch scratch = new Scratch();
    final EventBus bus = new EventBus(new Journal(scratch.home.resolve("log.jsonl"), scratch.work));
    final List<PromptCommand> prompts =
            new ArrayList<>(List.of(new PromptCommand("tidy", "user", Phrase.plain("tidy it"))));
    final List<Command> commands = new ArrayList<>();
    final FakeDevice device = new FakeDevice();
    final Ui ui;
    final CountDownLatch reportsStopped = new CountDownLatch(1);
    volatile boolean reportsAreEndless;
    final Map<Report.Topic, Report> reports = new EnumMap<>(Report.Topic.class);
    private final Keyboard keyboard;
    private final Input input;
    private TerminalSize size;
    private long now = 1_000_000;

    Desk(int columns, int rows) {
        this(columns, rows, usualKeys(), Map.of());
    }

    static KeyMap usualKeys() {
        try {
            return KeyMap.of(new Settings(Json.ABSENT, List.of()));
        } catch (ConfigException e) {
            throw new AssertionError(e);
        }
    }

    Desk(int columns, int rows, KeyMap keys, Map<String, String> variables) {
        scratch.variables.putAll(variables);
        device.columns = columns;
        device.rows = rows;
        size = new TerminalSize(columns, rows);
        Themes themes = new Themes(scratch.home, ColorDepth.INDEXED_256);
        try {
            ui = new Ui(
                    new Terminal(device, themes.load("dark")),
                    new Surroundings(
                            scratch.work,
                            scratch.environment(),
                            new Settings(Json.ABSENT, List.of()),
                            themes,
                            new NoOtherSessions(),
                            Secrets.NONE),
                    keys.label("zoom", "Ctrl+O"),
                    this);
        } catch (IOException | ConfigException e) {
            throw new AssertionError(e);
        }
        input = new Input(ui, keys);
        keyboard = new Keyboard(ui.terminal().receipts());
        publish(new Event.ModelSelected("deepseek", "", "deepseek-flash", 100_000));
    }

    Desk publish(Event... events) {
        Stream.of(events).forEach(bus::publish);
        frame();
        return this;
    }

    Desk reply(String thinking, String text, Part... calls) {
        List<Part> parts = Stream.concat(
                        Stream.of(new Part.Reasoning(thinking, Json.ABSENT), new Part.Text(text)), Stream.of(calls))
                .toList();
        return publish(new Event.Replied(
                new Message.Assistant("", parts), Stop.COMPLETE, new Usage(12_000, 9000, 0, 300, 0.002), 0));
    }

    Desk ask(String title, Preview preview) {
        return ask("q", title, preview);
    }

    Desk ask(String id, String title, Preview preview) {
        return publish(new Event.Asked(Question.of(Question.Kind.APPROVAL, Phrase.plain(title), Phrase.NONE, preview)
                .withId(id)));
    }

    /** Each argument is one read from the terminal, a fifth of a second after the last. */
    Desk press(String... reads) {
        for (String read : reads) {
            arrive(read);
            pause(200);
        }
        return this;
    }

    Desk type(String text) {
        return press(text.codePoints().mapToObj(Character::toString).toArray(String[]::new));
    }

    Desk enter(String line) {
        return press(line, "\r");
    }

    void arrive(String read) {
        keyboard.feed(read.getBytes(UTF_8), now).forEach(input::handle);
    }

    Desk pause(long millis) {
        if (!reportsAreEndless && ui.overlays().front().orElse(null) instanceof Overlays.Loading loading) {
            loading.result().join();
        }
        for (long end = now + millis; now < end; ) {
            now = Math.min(end, now + 25);
            keyboard.tick(now).forEach(input::handle);
            if (!keyboard.isMidKey()) {
                ui.tick(now);
            }
        }
        frame();
        return this;
    }

    Desk resize(int columns, int rows) {
        size = new TerminalSize(columns, rows);
        frame();
        return this;
    }

    Frame frame() {
        ui.catchUp(now);
        TextImage image = new BasicTextImage(size);
        TerminalPosition caret = ui.view(now)
                .draw(image.newTextGraphics(), ui.terminal().theme())
                .caret();
        ui.drawn(now);
        List<Line> rows = IntStream.range(0, size.getRows())
                .mapToObj(y -> rowOf(image, y))
                .toList();
        return new Frame(rows, caret.getColumn(), caret.getRow());
    }

    /** Of the styles, only that of a selection is kept. */
    private static Line rowOf(TextImage image, int y) {
        List<Line.Span> spans = new ArrayList<>();
        for (int x = 0; x < image.getSize().getColumns(); x++) {
            TextCharacter cell = image.getCharacterAt(x, y);
            spans.add(new Line.Span(
                    cell.getCharacterString(), cell.isReversed() ? Role.SELECTED.style() : Role.TEXT.style()));
            x += cell.isDoubleWidth() ? 1 : 0;
        }
        return Line.of(spans);
    }

    String screen() {
        return frame().rows().stream()
                .map(row -> row.text().stripTrailing() + "\n")
                .collect(joining());
    }

    String draft() {
        return ui.editor().draft().text();
    }

    /** What reaches the terminal with the next frame. */
    String output() {
        device.written.setLength(0);
        ui.draw(now);
        return device.written.toString();
    }

    @Override
    public void send(Command command) {
        if (!(command instanceof Command.WarmUp || command instanceof Command.KeepDraft)) {
            commands.add(command);
        }
    }

    @Override
    public String sessionId() {
        return "id";
    }

    @Override
    public long resumedAt() {
        return 0;
    }

    @Override
    public Feed feed() {
        return bus;
    }

    @Override
    public State state() {
        return State.IDLE;
    }

    @Override
    public boolean hasEnded() {
        return bus.isClosed();
    }

    @Override
    public Report report(Report.Topic topic, Cancellation cancellation) {
        if (reportsAreEndless) {
            cancellation.sleep(Duration.ofDays(1));
            reportsStopped.countDown();
        }
        return reports.getOrDefault(topic, new Report.Text(Phrase.plain("report on " + topic)));
    }

    @Override
    public List<PromptCommand> promptCommands() {
        return List.copyOf(prompts);
    }

    @Override
    public void close() {
        bus.close();
        scratch.close();
    }
}
