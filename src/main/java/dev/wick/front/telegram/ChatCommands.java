package dev.wick.front.telegram;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.SessionState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The slash commands of the chat. One table gives their effect, the help and Telegram's menu. */
final class ChatCommands {
    /** A path such as /etc/hosts is no command. */
    private static final Pattern COMMAND = Pattern.compile("/([\\w:-]+)(?:@\\w+)?(?:\\s+(.*))?", Pattern.DOTALL);

    private record Row(String name, String meaning, BiConsumer<Relay, String> action) {}

    private final Outbox outbox;
    private final String place;
    private final List<Row> rows;

    /** {@code place} names the workspace. */
    ChatCommands(Outbox outbox, String place, Runnable startAfresh) {
        this.outbox = outbox;
        this.place = place;
        this.rows = List.of(
                new Row("stop", "interrupt the turn", (relay, words) -> stop(relay.port)),
                new Row("status", "what is running, the model, mode and cost", (relay, words) -> status(relay)),
                new Row("new", "start a new session", (relay, words) -> startAfresh.run()),
                new Row("model", "list models, or switch: /model NAME", this::model),
                new Row(
                        "undo",
                        "take back the last turn's changes to files",
                        (relay, words) -> relay.port.send(new Command.Undo())),
                new Row("redo", "put back what was undone", (relay, words) -> relay.port.send(new Command.Redo())),
                new Row("ask", "end yes-to-all", (relay, words) -> ask(relay)),
                new Row("help", "list these commands", (relay, words) -> help()));
    }

    /** The arguments for setMyCommands. */
    Json menu() {
        return Json.object(
                "commands", Json.array(rows, row -> Json.object("command", row.name(), "description", row.meaning())));
    }

    /** Returns false if {@code text} does not have the form of a command. */
    boolean run(Relay relay, String text) {
        Matcher command = COMMAND.matcher(text);
        if (!command.matches()) {
            return false;
        }
        String name = command.group(1).equals("start") ? "help" : command.group(1);
        rows.stream()
                .filter(row -> row.name().equalsIgnoreCase(name))
                .findFirst()
                .ifPresentOrElse(
                        row -> row.action().accept(relay, Objects.requireNonNullElse(command.group(2), "")),
                        () -> PromptCommand.expand(text, relay.port.promptCommands())
                                .ifPresentOrElse(
                                        relay::say,
                                        () -> outbox.say("There is no command /" + name + ". /help lists them.")));
        return true;
    }

    void help() {
        outbox.say("wick works in " + place + ". Send it a task, a photo or a file.\n\n"
                + rows.stream()
                        .map(row -> "/" + row.name() + " · " + row.meaning())
                        .collect(joining("\n")));
    }

    private void stop(Port port) {
        if (port.state() == Port.State.IDLE) {
            outbox.say("Nothing is running.");
        }
        port.send(new Command.Interrupt());
    }

    private void status(Relay relay) {
        String state = switch (relay.port.state()) {
            case IDLE -> "Idle";
            case WORKING -> "Working";
            case WAITING -> "Waiting for an answer";
        };
        outbox.say(
                state + " in " + place + "\n" + relay.state(StatusText::all) + "\nSession: " + relay.port.sessionId());
    }

    private void model(Relay relay, String name) {
        String current = StatusText.model(relay.state(SessionState::model));
        if (!name.isEmpty() && !current.equals(name) && !current.endsWith(":" + name)) {
            relay.port.send(new Command.SelectModel(name));
            return;
        }
        List<RichText> lines =
                new ArrayList<>(List.of(RichText.of("Model: " + current + "\nTo switch, send /model and a name.")));
        relay.port.suggestedModels().forEach(model -> lines.add(RichText.of("/model " + model, "code")));
        outbox.say(outbox.chat(), RichText.join("\n", lines));
    }

    private void ask(Relay relay) {
        Event.ModeChanged mode = relay.state(SessionState::mode);
        relay.port.send(new Command.SetMode(mode.mode()));
        outbox.say(mode.yesToAll() ? "Yes-to-all is off." : "Yes-to-all was not on.\n" + StatusText.mode(mode));
    }
}
