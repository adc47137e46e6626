package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.front.common.Controls;
import dev.wick.front.common.Export;
import dev.wick.front.common.SlashCommands;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Report;
import dev.wick.protocol.SessionState;
import dev.wick.text.ReportText;
import dev.wick.text.Sanitizer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Runs the slash commands of a chat, for one session. */
record ChatControls(Relay relay, SessionSwitcher switcher) implements Controls.Chat {
    private static final int MAX_PAGES = 3;
    private static final int MAX_BUTTONS = 20;

    /** Returns false if {@code text} does not have the form of a command. */
    boolean runs(String text) {
        Optional<SlashCommands.Typed> typed = SlashCommands.read(text);
        if (typed.isEmpty()) {
            return false;
        }
        String name = typed.get().name().toLowerCase(Locale.ROOT); // a phone's keyboard may add a capital
        Optional<SlashCommands.Row> row = SlashCommands.named(SlashCommands.Place.CHAT, name);
        if (row.isPresent()) {
            relay.expectFeedback();
            if (row.get().refuses(typed.get()) && !name.equals("start")) {
                relay.sender.say(phrase("/{0} takes nothing after it, so the rest was ignored.", name));
            }
            row.get().action().accept(this, typed.get().arguments());
        } else if (PromptCommand.find(text, relay.port.promptCommands()).isPresent()) {
            relay.say(new Command.Say(text));
        } else {
            relay.sender.say(phrase(
                    "There is no command /{0}. /help lists them.", typed.get().name()));
        }
        return true;
    }

    @Override
    public void run(Action action, String arguments) {
        switch (action) {
            case STATUS -> status();
            case SESSIONS -> switcher.list(relay);
            case NEW -> switcher.create(relay, arguments);
            case RESUME -> switcher.resume(relay, arguments);
            case WATCH -> watch(arguments);
            case ASK -> endYesToAll();
            case HELP -> help();
        }
    }

    void help() {
        List<Phrase> lines = SlashCommands.in(SlashCommands.Place.CHAT).stream()
                .map(row -> Phrase.join(" · ", List.of(row.usage(), row.meaning())))
                .toList();
        relay.sender.say(Phrase.join(
                "\n\n",
                List.of(
                        phrase(
                                "wick works in {0}. Send it a task, a photo or a file. A reply goes to the session that wrote the message.",
                                place()),
                        Phrase.join("\n", lines))));
    }

    private void watch(String word) {
        Outbox outbox = relay.sender.outbox();
        if (!word.matches("|on|off")) {
            outbox.say(phrase("Write /{0}, or /{0} off.", "watch"));
            return;
        }
        outbox.say(
                word.equals("off")
                        ? phrase("Other sessions are no longer watched.")
                        : phrase(
                                "Other sessions on this machine are now watched. One that has no screen, or has waited a minute, asks its questions here and tells how its turn ends. /watch off ends that."));
        switcher.watcher().setWatching(!word.equals("off"));
    }

    private void status() {
        Phrase state = switch (relay.port.state()) {
            case IDLE -> phrase("Idle in {0}", place());
            case WORKING -> phrase("Working in {0}", place());
            case WAITING -> phrase("Waiting for an answer in {0}", place());
        };
        relay.sender.say(Phrase.join(
                "\n",
                List.of(
                        state,
                        StatusText.all(relay.state(), relay.sender.language()),
                        phrase("Session: {0}", relay.port.sessionId()),
                        switcher.watcher().isWatching() ? phrase("Other sessions are watched.") : Phrase.NONE)));
    }

    private void endYesToAll() {
        Event.ModeChanged mode = state().mode();
        relay.port.send(new Command.SetMode(mode.mode()));
        relay.sender.say(
                mode.yesToAll()
                        ? phrase("Yes-to-all is off.")
                        : Phrase.join("\n", List.of(phrase("Yes-to-all was not on."), StatusText.mode(mode))));
    }

    private String place() {
        return switcher.setup().environment().abbreviate(relay.folder);
    }

    @Override
    public void startTask(String text) {
        switcher.createTask(relay, text);
    }

    @Override
    public Port port() {
        return relay.port;
    }

    @Override
    public SessionState state() {
        return relay.state();
    }

    @Override
    public void chooseWhenReady(String command, Phrase title, Function<Cancellation, List<Choice>> fetch) {
        relay.sender.outbox().thread().afterFetching(() -> fetch.apply(new Cancellation()), all -> {
            if (all.size() > MAX_BUTTONS) {
                relay.sender.say(phrase(
                        "These are the first {0} of {1}. For any other, send its name.", MAX_BUTTONS, all.size()));
            }
            choose(command, title, all.stream().limit(MAX_BUTTONS).toList(), 0);
        });
    }

    /** A slip of the thumb must not make the session ask less, so that is confirmed first. */
    @Override
    public void send(Command command) {
        if (command instanceof Command.SetMode set
                && isLooser(set.mode(), state().mode().mode())) {
            confirm(
                    phrase(
                            "Switch to {0} ({1})?",
                            set.mode().label(), set.mode().meaning()),
                    command);
        } else if (command instanceof Command.SetPlanning set && !set.on()) {
            confirm(phrase("Leave plan mode, so that files can change?"), command);
        } else if (command instanceof Command.Interrupt && relay.port.state() == Port.State.IDLE) {
            relay.sender.say(phrase("Nothing is running."));
            relay.port.send(command);
        } else {
            relay.port.send(command);
        }
    }

    @Override
    public void warn(Phrase text) {
        relay.sender.say(SessionSender.warning(text));
    }

    @Override
    public void show(Phrase title, Report.Topic topic) {
        relay.sender.outbox().thread().afterFetching(() -> relay.port.report(topic, new Cancellation()), report -> {
            String text = Sanitizer.escaped(ReportText.of(report, relay.sender.language()));
            RichText block = RichText.code(text, report instanceof Report.Changes ? "diff" : "");
            if (block.pages().size() > MAX_PAGES) {
                relay.sender.send(
                        title.english().replace(' ', '-') + ".txt", () -> text.getBytes(StandardCharsets.UTF_8));
            } else {
                relay.sender.say(block);
            }
        });
    }

    @Override
    public void choose(String command, Phrase title, List<Choice> choices, int selected) {
        Catalogue language = relay.sender.language();
        StringBuilder text = new StringBuilder(language.tr("Tap one, or send /{0} and a name:", command));
        for (Choice choice : choices) {
            text.append("\n/" + command + " ")
                    .append(language.text(Phrase.join(" · ", List.of(choice.label(), choice.detail()))));
        }
        switcher.buttons()
                .offer(
                        relay.sender,
                        RichText.of(
                                Sanitizer.clean(language.text(StatusText.all(relay.state(), relay.sender.language())))),
                        RichText.of(Sanitizer.clean(text.toString())),
                        choices);
    }

    @Override
    public void export(String name) {
        Catalogue language = relay.sender.language();
        relay.sender.send(
                name.isEmpty() ? Export.fileName(relay.port) : name,
                () -> Export.markdown(relay.port, language).getBytes(StandardCharsets.UTF_8));
    }

    private void confirm(Phrase question, Command command) {
        switcher.buttons().confirm(relay.sender, question, new Choice(phrase("Yes, switch"), Phrase.NONE, () -> {
            relay.expectFeedback();
            relay.port.send(command);
        }));
    }

    private static boolean isLooser(Mode wanted, Mode now) {
        if (wanted == now || wanted == Mode.ASK_ALL || now == Mode.YOLO) {
            return false;
        }
        return now == Mode.ASK_ALL || wanted != Mode.ASK;
    }
}
