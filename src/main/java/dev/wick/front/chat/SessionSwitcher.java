package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.front.common.Controls;
import dev.wick.live.Sockets;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Command;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import dev.wick.text.Figures;
import dev.wick.text.Sanitizer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** Starts, lists and resumes sessions for the chat, in the folders that the settings open to it. */
record SessionSwitcher(
        ChatBot.Setup setup,
        Optional<Sessions> sessions,
        Relays relays,
        Watcher watcher,
        BotRecord saved,
        Buttons buttons) {
    private static final int LISTED = 10;

    /** Makes {@code port} the session that messages go to. */
    Relay adopt(Port port, Path folder) throws ConfigException {
        Relay relay =
                relays.follow(port, folder, Relay.Role.OWN, setup.settings().approvalTime());
        turnTo(relay);
        return relay;
    }

    /** {@code name} is "" for the folder of {@code from}. */
    void create(Relay from, String name) {
        attempt(from, () -> {
            Path folder = name.isEmpty() && isOpen(from.folder) ? from.folder : folderNamed(name);
            Relay old = relays.current();
            Sessions there = all().in(folder);
            // Another folder may have settings of its own, so its sessions start from those.
            Relay fresh = adopt(
                    folder.equals(from.folder) ? there.create(Sessions.Kept.of(from.state())) : there.create(), folder);
            boolean ends = old.folder.equals(folder) && relays.isSpare(old);
            if (ends) {
                relays.drop(old);
            }
            fresh.sender.say(Phrase.sentences(
                    phrase("New session."),
                    ends
                            ? Phrase.NONE
                            : phrase("{0} goes on. To write to it, reply to one of its messages.", old.sender.name())));
        });
    }

    void createTask(Relay from, String text) {
        attempt(from, () -> {
            Path folder = isOpen(from.folder) ? from.folder : setup.workspace();
            Relay fresh = adopt(all().in(folder).createTask(Sessions.Kept.of(from.state()), text), folder);
            fresh.say(new Command.Say(text));
        });
    }

    /** With no id, it lists them. */
    void resume(Relay from, String id) {
        if (id.isEmpty()) {
            list(from);
            return;
        }
        attempt(from, () -> {
            Relay relay = open(id);
            turnTo(relay);
            relay.sender.say(phrase("Messages now go to this session."));
        });
    }

    /** The session that a reply is for. Empty, and the user has been told, if it cannot be reached. */
    Optional<Relay> reach(String id) {
        try {
            Optional<Relay> followed = relays.find(id).or(() -> watcher.watch(id));
            return followed.isPresent() ? followed : Optional.of(open(id));
        } catch (Sessions.Unavailable e) {
            relays.current().sender.outbox().say(SessionSender.warning(phrase("Not sent. {0}", e.explanation())));
            return Optional.empty();
        }
    }

    void list(Relay from) {
        attempt(from, () -> {
            List<Sessions.Summary> listed = all().everywhere().stream()
                    .filter(session -> isOpen(session.folder())
                            || relays.find(session.id()).isPresent())
                    .limit(LISTED)
                    .toList();
            Catalogue language = from.sender.language();
            List<String> lines = new ArrayList<>();
            List<Controls.Choice> choices = new ArrayList<>();
            for (Sessions.Summary session : listed) {
                String number = (choices.size() + 1) + ". ";
                String title = session.project() + ": " + Narrator.excerpt(language.text(session.title()), 60);
                Phrase state = Phrase.list(List.of(
                        session.state(),
                        session.verdict().map(CheckResult.Finding::marked).orElse(Phrase.NONE),
                        Figures.age(System.currentTimeMillis() - session.modified())));
                lines.add(number + Sanitizer.clean(title) + " (" + language.text(state) + ") " + session.id());
                choices.add(new Controls.Choice(
                        Phrase.plain(setup.transport().isInteractive() ? number + title : title),
                        state,
                        () -> resume(from, session.id())));
            }
            lines.add(language.tr("Tap one to switch to it. /new FOLDER starts another."));
            buttons.offer(from.sender, RichText.EMPTY, RichText.of(String.join("\n", lines)), choices);
        });
    }

    private Relay open(String id) throws Sessions.Unavailable {
        Optional<Relay> followed = relays.find(id).filter(relay -> relay.role != Relay.Role.WATCHED);
        if (followed.isPresent()) {
            return followed.get();
        }
        Path folder = all().folderOf(id)
                .orElseThrow(() -> new Sessions.Unavailable(
                        phrase("No single session has the id {0}. /sessions lists them.", id)));
        if (!isOpen(folder)) {
            throw new Sessions.Unavailable(phrase(
                    "That session's folder is not open to the chat. Add it to \"{0}.folders\" in config.json.",
                    setup.settings().section()));
        }
        boolean isLive = !new Sockets(setup.environment())
                .find(each -> each.startsWith(id))
                .isEmpty();
        return relays.follow(
                all().in(folder).resume(id, /* overrides= */ false),
                folder,
                Relay.Role.OWN,
                isLive ? Duration.ZERO : setup.settings().approvalTime());
    }

    private void turnTo(Relay relay) throws ConfigException {
        relays.turnTo(relay);
        if (relay.role == Relay.Role.OWN) {
            saved.keepSession(relay.sender.sessionId());
        }
    }

    private Sessions all() throws Sessions.Unavailable {
        return sessions.orElseThrow(
                () -> new Sessions.Unavailable(phrase("This chat mirrors a screen's session. Start a new one there.")));
    }

    /** A relative name is looked for in each of the open folders. */
    private Path folderNamed(String name) throws Sessions.Unavailable {
        if (name.isEmpty()) {
            return setup.workspace();
        }
        String path = name.replace("\0", "")
                .replaceFirst(
                        "^~(?=/|$)",
                        Matcher.quoteReplacement(setup.environment().home().toString()));
        for (Path root : roots()) {
            Path folder = ChatSettings.real(
                    root.endsWith(path) && !Files.isDirectory(root.resolve(path)) ? root : root.resolve(path));
            if (Files.isDirectory(folder) && isOpen(folder)) {
                return folder;
            }
        }
        Phrase open = Phrase.list(
                roots().stream().map(setup.environment()::abbreviate).toList());
        throw new Sessions.Unavailable(phrase(
                "There is no folder {0} in {1}. To use other folders in the chat, add them to \"{2}.folders\" in config.json.",
                name, open, setup.settings().section()));
    }

    private boolean isOpen(Path folder) {
        return ChatSettings.real(folder).equals(setup.workspace())
                || setup.settings().opens(folder);
    }

    private List<Path> roots() {
        return Stream.concat(setup.settings().folders().stream(), Stream.of(setup.workspace()))
                .toList();
    }

    private interface Switch {
        void run() throws Sessions.Unavailable, ConfigException;
    }

    private static void attempt(Relay from, Switch step) {
        try {
            step.run();
        } catch (Sessions.Unavailable | ConfigException e) {
            from.sender.outbox().say(SessionSender.warning(e.explanation()));
        }
    }
}
