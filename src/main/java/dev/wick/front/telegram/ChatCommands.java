package dev.wick.front.telegram;

import dev.wick.base.Json;
import dev.wick.front.common.SharedCommands;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.SessionState;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The slash commands of the chat: its own, and those that it shares with the screen. They also make the help and the menu. */
final class ChatCommands {
    /** A path such as /etc/hosts is no command. */
    private static final Pattern COMMAND = Pattern.compile("/([\\w:-]+)(?:@\\w+)?(?:\\s+(.*))?", Pattern.DOTALL);

    /** A prompt command of the user's wins over any other name, since the chat has not always had those. */
    private static final Set<String> FIRST = Set.of("stop", "status", "new", "model", "undo", "redo", "ask", "help");

    private record Row(String name, String arguments, String meaning, BiConsumer<Relay, String> action) {}

    private final Switchboard switchboard;
    private final List<Row> rows = new ArrayList<>();

    ChatCommands(Switchboard switchboard) {
        this.switchboard = switchboard;
        rows.add(new Row("status", "", "what is running, the model, mode and cost", (relay, none) -> status(relay)));
        rows.add(new Row("sessions", "", "list sessions, and switch to one", (relay, none) -> switchboard.list(relay)));
        rows.add(new Row("new", "[FOLDER]", "start a new session", switchboard::create));
        rows.add(new Row("resume", "[ID]", "switch to a session", this::resume));
        rows.add(new Row("watch", "[off]", "hear from sessions that wait or have no screen", this::watch));
        for (SharedCommands.Row shared : SharedCommands.ALL) {
            rows.add(new Row(
                    shared.name(),
                    shared.arguments(),
                    shared.meaning().todo(),
                    (relay, words) -> shared.action().accept(new ChatControls(relay, switchboard.buttons()), words)));
        }
        rows.add(new Row("ask", "", "end yes-to-all", (relay, none) -> ask(relay)));
        rows.add(new Row("help", "", "list these commands", (relay, none) -> help(relay)));
    }

    static boolean looksLikeOne(String text) {
        return COMMAND.matcher(text).matches();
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
        String name = command.group(1).toLowerCase(Locale.ROOT);
        String words = Objects.requireNonNullElse(command.group(2), "");
        Optional<Row> row =
                rows.stream().filter(each -> each.name().equals(name)).findFirst();
        Optional<String> prompt =
                FIRST.contains(name) ? Optional.empty() : PromptCommand.expand(text, relay.port.promptCommands());
        if (name.equals("start")) {
            help(relay);
        } else if (prompt.isPresent()) {
            relay.say(prompt.get());
        } else if (row.isEmpty()) {
            relay.voice.say("There is no command /" + command.group(1) + ". /help lists them.");
        } else {
            if (row.get().arguments().isEmpty() && !words.isEmpty()) {
                relay.voice.say("/" + name + " takes nothing after it, so the rest was left out.");
            }
            row.get().action().accept(relay, words);
        }
        return true;
    }

    void help(Relay relay) {
        relay.voice.say("wick works in " + place(relay)
                + ". Send it a task, a photo or a file. A reply goes to the session that wrote the message.\n\n"
                + rows.stream()
                        .map(row -> ("/" + row.name() + " " + row.arguments()).strip() + " · " + row.meaning())
                        .collect(Collectors.joining("\n")));
    }

    private void resume(Relay relay, String id) {
        if (id.isEmpty()) {
            switchboard.list(relay);
        } else {
            switchboard.resume(relay, id);
        }
    }

    private void watch(Relay relay, String word) {
        Outbox outbox = relay.voice.outbox();
        if (!word.matches("|on|off")) {
            outbox.say("Write /watch, or /watch off.");
            return;
        }
        outbox.say(
                word.equals("off")
                        ? "Other sessions are no longer watched."
                        : "Any session on this machine that has no screen, or has waited a minute, now asks here and tells how its turn ends. /watch off ends that.");
        switchboard.watcher().setWatching(!word.equals("off"));
    }

    private void status(Relay relay) {
        String state = switch (relay.port.state()) {
            case IDLE -> "Idle";
            case WORKING -> "Working";
            case WAITING -> "Waiting for an answer";
        };
        relay.voice.say(state + " in " + place(relay) + "\n" + relay.state(StatusText::all) + "\nSession: "
                + relay.port.sessionId() + (switchboard.watcher().isWatching() ? "\nOther sessions are watched." : ""));
    }

    private void ask(Relay relay) {
        Event.ModeChanged mode = relay.state(SessionState::mode);
        relay.port.send(new Command.SetMode(mode.mode()));
        relay.voice.say(mode.yesToAll() ? "Yes-to-all is off." : "Yes-to-all was not on.\n" + StatusText.mode(mode));
    }

    private String place(Relay relay) {
        return switchboard.setup().environment().abbreviate(relay.folder);
    }
}
