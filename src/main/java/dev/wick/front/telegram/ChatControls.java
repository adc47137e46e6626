package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.front.common.Controls;
import dev.wick.front.common.Export;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Port;
import dev.wick.protocol.Report;
import dev.wick.protocol.SessionState;
import dev.wick.text.ReportText;
import dev.wick.text.Sanitizer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;

/** How the commands that the chat shares with the screen look here. */
record ChatControls(Relay relay, Buttons buttons) implements Controls {
    private static final int MAX_PAGES = 3;
    private static final int MAX_BUTTONS = 20;

    @Override
    public Port port() {
        return relay.port;
    }

    @Override
    public Event.ModeChanged mode() {
        return relay.state(SessionState::mode);
    }

    @Override
    public Event.ModelSelected model() {
        return relay.state(SessionState::model);
    }

    @Override
    public void chooseWhenReady(String command, Phrase title, Function<Cancellation, List<Choice>> fetch) {
        Threads.start("telegram-choices", () -> {
            List<Choice> all = fetch.apply(new Cancellation());
            if (all.size() > MAX_BUTTONS) {
                relay.voice.say(phrase(
                        "These are the first {0} of {1}. For any other, send its name.", MAX_BUTTONS, all.size()));
            }
            choose(command, title, all.stream().limit(MAX_BUTTONS).toList(), 0);
        });
    }

    /** A slip of the thumb must not make the session ask less, so that takes a button too. */
    @Override
    public void send(Command command) {
        if (command instanceof Command.SetMode set && isLooser(set.mode(), mode().mode())) {
            confirm(
                    phrase(
                            "Switch to {0} ({1})?",
                            set.mode().label(), set.mode().meaning()),
                    command);
        } else if (command instanceof Command.SetPlanning set && !set.on()) {
            confirm(phrase("Leave plan mode, so that files can change?"), command);
        } else if (command instanceof Command.Interrupt && relay.port.state() == Port.State.IDLE) {
            relay.voice.say(phrase("Nothing is running."));
            relay.port.send(command);
        } else {
            relay.port.send(command);
        }
    }

    @Override
    public void warn(Phrase text) {
        relay.voice.say(Voice.warning(text));
    }

    @Override
    public void show(Phrase title, Report.Topic topic) {
        Threads.start("telegram-report", () -> {
            Report report = relay.port.report(topic, new Cancellation());
            String text = Sanitizer.escaped(ReportText.of(report, relay.voice.language()));
            RichText block = RichText.code(text, report instanceof Report.Changes ? "diff" : "");
            if (block.pages().size() > MAX_PAGES) {
                relay.voice.send(
                        title.english().replace(' ', '-') + ".txt", () -> text.getBytes(StandardCharsets.UTF_8));
            } else {
                relay.voice.say(block);
            }
        });
    }

    @Override
    public void choose(String command, Phrase title, List<Choice> choices, int selected) {
        Catalogue language = relay.voice.language();
        StringBuilder text = new StringBuilder(language.text(relay.state(StatusText::all)) + "\n\n"
                + language.tr("Tap one, or send /{0} and a name:", command));
        for (Choice choice : choices) {
            text.append("\n/" + command + " ")
                    .append(language.text(Phrase.join(" · ", List.of(choice.label(), choice.detail()))));
        }
        buttons.offer(relay.voice, RichText.of(Sanitizer.clean(text.toString())), choices);
    }

    @Override
    public void export(String name) {
        relay.voice.send(
                name.isEmpty() ? Export.fileName(relay.port) : name,
                () -> Export.markdown(relay.port, relay.voice.language()).getBytes(StandardCharsets.UTF_8));
    }

    private void confirm(Phrase question, Command command) {
        buttons.offer(
                relay.voice,
                RichText.of(relay.voice.language().text(question)),
                List.of(
                        new Choice(phrase("No"), Phrase.NONE, () -> relay.voice.say(phrase("Nothing was changed."))),
                        new Choice(phrase("Yes, switch"), Phrase.NONE, () -> relay.port.send(command))));
    }

    private static boolean isLooser(Mode wanted, Mode now) {
        if (wanted == now || wanted == Mode.ASK_ALL || now == Mode.YOLO) {
            return false;
        }
        return now == Mode.ASK_ALL || wanted != Mode.ASK;
    }
}
