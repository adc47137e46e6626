package dev.wick.cli;

import dev.wick.app.LiveSessions;
import dev.wick.config.ConfigException;
import dev.wick.front.phone.Phone;
import dev.wick.live.RemoteSession;
import dev.wick.live.Sockets;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import dev.wick.session.SessionStore;
import dev.wick.text.Figures;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The subcommands that look at sessions from outside: {@code sessions}, {@code stop} and {@code answer}. */
record SessionCommand(Host host, Sockets sockets) {
    SessionCommand(Host host) {
        this(host, new Sockets(host.environment()));
    }

    int list() throws IOException {
        List<Sessions.Summary> sessions = LiveSessions.list(store(), sockets);
        int width =
                sessions.stream().mapToInt(session -> session.live().length()).reduce("just now".length(), Math::max);
        for (Sessions.Summary session : sessions) {
            host.out()
                    .printf(
                            "%s  %-" + width + "s  %s%n",
                            session.id(),
                            session.live().isEmpty()
                                    ? Figures.age(System.currentTimeMillis() - session.modified())
                                    : session.live(),
                            Sanitizer.clean(session.title()));
        }
        if (sessions.isEmpty()) {
            host.err().println("This folder has no sessions yet.");
        }
        for (Sockets.Found found : sockets.find(
                id -> sessions.stream().noneMatch(session -> session.id().equals(id)))) {
            host.err().println("In another folder: " + describe(found));
        }
        return ExitStatus.DONE;
    }

    int stop(String id) throws Sessions.Unavailable {
        Sockets.Found found = theOne(candidates(id), id);
        try (RemoteSession session = visit(found)) {
            session.stop();
        }
        host.err().println("Stopped " + found.id() + ".");
        return ExitStatus.DONE;
    }

    int answer(List<String> words) throws Sessions.Unavailable, ConfigException {
        if (!words.get(2).matches("yes|no")) {
            throw Subcommand.ANSWER.wrongUsage();
        }
        String id = words.get(0);
        String question = words.get(1);
        boolean yes = words.get(2).equals("yes");
        Answer.Source source =
                host.environment().has(Phone.FROM_NOTIFICATION) ? Answer.Source.NOTIFICATION : Answer.Source.COMMAND;
        Event.Answered answer = new Event.Answered(
                question, Answer.of(yes ? Answer.Choice.YES : Answer.Choice.NO).from(source));
        try (RemoteSession session = visit(theOne(candidates(id), id))) {
            List<Event> since = new ArrayList<>();
            long before = session.lastSeq();
            session.send(new Command.Respond(question, answer.answer()));
            session.forEachAfter(before, entry -> since.add(entry.event()));
            // An unattended session may finish and exit before it can be asked again.
            return since.contains(answer) || session.hasEnded()
                    ? ExitStatus.DONE
                    : host.fail(
                            ExitStatus.FAILED,
                            "The question " + question + " is not open. wick attach " + id + " shows what is.");
        }
    }

    /** The live session that {@code wick attach}, {@code -c} or {@code -r} means, if it is live. */
    Optional<Sockets.Found> toJoin(Options options) throws Sessions.Unavailable, IOException {
        // For attach, any live session comes before this folder's latest.
        boolean attach = options.command().equals(Optional.of(Subcommand.ATTACH));
        String id = options.text(Flag.RESUME, "");
        if (options.has(Flag.CONTINUE) && !attach) {
            Optional<String> latest = store().latestId();
            return sockets.find(each -> latest.map(each::equals).orElse(true)).stream()
                    .filter(found -> latest.isPresent() || isHere(found))
                    .findFirst();
        }
        List<Sockets.Found> live = attach || !id.isEmpty() ? candidates(id) : List.of();
        if (id.isEmpty() && live.stream().anyMatch(this::isHere)) {
            return live.stream()
                    .min(Comparator.comparing(found -> !found.state().equals(Optional.of(Port.State.WAITING))));
        }
        return live.isEmpty() ? Optional.empty() : Optional.of(theOne(live, id));
    }

    /** With no id, this folder's, or else all. */
    private List<Sockets.Found> candidates(String id) {
        List<Sockets.Found> all = sockets.find(each -> each.startsWith(id));
        List<Sockets.Found> here = all.stream().filter(this::isHere).toList();
        return id.isEmpty() && !here.isEmpty() ? here : all;
    }

    private Sockets.Found theOne(List<Sockets.Found> live, String id) throws Sessions.Unavailable {
        if (live.size() == 1) {
            return live.get(0);
        }
        throw new Sessions.Unavailable(
                live.isEmpty()
                        ? "No session" + (id.isEmpty() ? "" : " with the id \"" + id + "\"")
                                + " is running. wick sessions marks those that are."
                        : "More than one session is running. Give one of these ids:\n"
                                + live.stream().map(this::describe).collect(Collectors.joining("\n")));
    }

    private SessionStore store() throws IOException {
        return host.application().store(host.folder());
    }

    private RemoteSession visit(Sockets.Found found) throws Sessions.Unavailable {
        return RemoteSession.visit(sockets, found)
                .orElseThrow(() -> new Sessions.Unavailable("Session " + found.id() + " has just ended."));
    }

    private boolean isHere(Sockets.Found found) {
        try {
            return store().has(found.id()) || found.workspace().equals(Optional.of(store().workspace()));
        } catch (IOException folderHasGone) {
            return false;
        }
    }

    private String describe(Sockets.Found found) {
        return Sanitizer.clean(found.id() + "  " + found.label() + "  "
                + found.workspace().map(host.environment()::abbreviate).orElse(""));
    }
}
