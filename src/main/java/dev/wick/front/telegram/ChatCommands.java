package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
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
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The slash commands of the chat: its own, and those that it shares with the screen. They also make the help and the menu. */
final class ChatCommands {
    /** A path such as /etc/hosts is no command. */
    private static final Pattern COMMAND = Pattern.compile("/([\\w:-]+)(?:@\\w+)?(?:\\s+(.*))?", Pattern.DOTALL);

    private record Row(String name, String arguments, Phrase meaning, BiConsumer<Relay, String> action) {}

    private final Switchboard switchboard;
    private final List<Row> rows = new ArrayList<>();

    ChatCommands(Switchboard switchboard) {
        this.switchboard = switchboard;
        rows.add(new Row(
                "status", "", phrase("what is running, the model, mode and cost"), (relay, none) -> status(relay)));
        rows.add(new Row(
                "sessions", "", phrase("list sessions, and switch to one"), (relay, none) -> switchboard.list(relay)));
        rows.add(new Row("new", "[FOLDER]", phrase("start a new session"), switchboard::create));
        rows.add(new Row("resume", "[ID]", phrase("switch to a session"), this::resume));
        rows.add(new Row(
                "watch", "[off]", phrase("get messages from sessions that wait or have no screen"), this::watch));
        for (SharedCommands.Row shared : SharedCommands.ALL) {
            rows.add(new Row(
                    shared.name(),
                    shared.arguments(),
                    shared.meaning(),
                    (relay, words) -> shared.action().accept(new ChatControls(relay, switchboard.buttons()), words)));
        }
        rows.add(new Row("ask", "", phrase("end yes-to-all"), (relay, none) -> ask(relay)));
        rows.add(new Row("help", "", phrase("list these commands"), (relay, none) -> help(relay)));
    }

    static boolean looksLikeOne(String text) {
        return COMMAND.matcher(text).matches();
    }

    /** The arguments for setMyCommands. */
    Json menu(Catalogue language) {
        return Json.object(
                "commands",
                Json.array(
                        rows, row -> Json.object("command", row.name(), "description", language.text(row.meaning()))));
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

        if (name.equals("start")) {
            help(relay);
        } else if (row.isEmpty()
                && PromptCommand.find(text, relay.port.promptCommands()).isPresent()) {
            relay.say(new Command.Say(text));
        } else if (row.isEmpty()) {
            relay.voice.say(phrase("There is no command /{0}. /help lists them.", command.group(1)));
        } else {
            if (row.get().arguments().isEmpty() && !words.isEmpty()) {
                relay.voice.say(phrase("/{0} takes nothing after it, so the rest was ignored.", name));
            }
            row.get().action().accept(relay, words);
        }
        return true;
    }

    void help(Relay relay) {
        List<Phrase> lines = rows.stream()
                .map(row ->
                        Phrase.join(" · ", List.of(("/" + row.name() + " " + row.arguments()).strip(), row.meaning())))
                .toList();
        relay.voice.say(Phrase.join(
                "\n\n",
                List.of(
                        phrase(
                                "wick works in {0}. Send it a task, a photo or a file. A reply goes to the session that wrote the message.",
                                place(relay)),
                        Phrase.join("\n", lines))));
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
            outbox.say(phrase("Write /watch, or /watch off."));
            return;
        }
        outbox.say(
                word.equals("off")
                        ? phrase("Other sessions are no longer watched.")
                        : phrase(
                                "Other sessions on this machine are now watched. One that has no screen, or has waited a minute, asks its questions here and tells how its turn ends. /watch off ends that."));
        switchboard.watcher().setWatching(!word.equals("off"));
    }

    private void status(Relay relay) {
        Phrase state = switch (relay.port.state()) {
            case IDLE -> phrase("Idle in {0}", place(relay));
            case WORKING -> phrase("Working in {0}", place(relay));
            case WAITING -> phrase("Waiting for an answer in {0}", place(relay));
        };
        relay.voice.say(Phrase.join(
                "\n",
                List.of(
                        state,
                        relay.state(StatusText::all),
                        phrase("Session: {0}", relay.port.sessionId()),
                        switchboard.watcher().isWatching() ? phrase("Other sessions are watched.") : Phrase.NONE)));
    }

    private void ask(Relay relay) {
        Event.ModeChanged mode = relay.state(SessionState::mode);
        relay.port.send(new Command.SetMode(mode.mode()));
        relay.voice.say(
                mode.yesToAll()
                        ? phrase("Yes-to-all is off.")
                        : Phrase.join("\n", List.of(phrase("Yes-to-all was not on."), StatusText.mode(mode))));
    }

    private String place(Relay relay) {
        return switchboard.setup().environment().abbreviate(relay.folder);
    }
}
