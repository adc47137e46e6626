package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.app.SessionIndex;
import dev.wick.config.ConfigException;
import dev.wick.front.phone.Phone;
import dev.wick.live.RemoteSession;
import dev.wick.live.Sockets;
import dev.wick.protocol.Answer;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Sessions;
import dev.wick.session.SessionStore;
import dev.wick.text.Cells;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The subcommands that look at sessions from outside: {@code sessions}, {@code stop} and {@code answer}. */
record SessionCommand(Host host, Sockets sockets) {
    private static final int NARROW_BELOW = 70;

    @CommandLine.Command(description = "list this folder's sessions")
    static final class ListSessions implements Subcommand {
        @Option(names = "--all", description = "list the recent sessions of every folder")
        boolean all;

        @Override
        public int run(Host host, Options options) throws IOException {
            return all ? new SessionCommand(host).listAll() : new SessionCommand(host).list();
        }
    }

    @CommandLine.Command(description = "end a session that is still running")
    static final class StopSession implements Subcommand {
        @Parameters(paramLabel = "ID", arity = "0..1")
        String id = "";

        @Override
        public int run(Host host, Options options) throws Sessions.Unavailable {
            return new SessionCommand(host).stop(id);
        }
    }

    @CommandLine.Command(description = "answer a running session's question")
    static final class AnswerQuestion implements Subcommand {
        @Parameters(index = "0", paramLabel = "ID")
        String id = "";

        @Parameters(index = "1", paramLabel = "QUESTION")
        String question = "";

        @Parameters(index = "2", paramLabel = "yes|no|N", converter = OptionValues.AnswerWord.class)
        String word = "";

        /** "answer the question in notes.md" is a task. */
        @Override
        public boolean isMeant(boolean hasStrayWords) {
            return id.matches("([0-9a-f]{4,})?");
        }

        @Override
        public int run(Host host, Options options) throws Sessions.Unavailable, ConfigException {
            return new SessionCommand(host).answer(id, question, word);
        }
    }

    SessionCommand(Host host) {
        this(host, new Sockets(host.environment()));
    }

    int listAll() {
        List<Sessions.Summary> sessions = new SessionIndex(host.environment()).everywhere();
        printTable(
                sessions,
                session -> List.of(
                        session.id(),
                        tr(session.standing().label()) + (session.unseen() ? "*" : ""),
                        ageOf(session),
                        folderOf(session)));
        if (sessions.isEmpty()) {
            host.err().println(tr("There are no sessions yet."));
        } else if (sessions.stream().anyMatch(Sessions.Summary::unseen)) {
            host.err().println("* " + tr("It ended while you were away. wick -r ID opens a session from any folder."));
        }
        return ExitStatus.DONE;
    }

    /** A row for each session, which ends with its title. Each column is as wide as its widest cell. */
    private void printTable(List<Sessions.Summary> sessions, Function<Sessions.Summary, List<String>> columns) {
        int width = host.outIsTerminal()
                ? host.device().size().getColumns()
                : host.environment()
                        .get("COLUMNS")
                        .filter(text -> text.matches("[1-9]\\d{1,3}"))
                        .map(Integer::parseInt)
                        .orElse(NARROW_BELOW);
        if (width < NARROW_BELOW) {
            sessions.forEach(session -> printNarrow(session, width));
            return;
        }
        List<List<String>> rows = sessions.stream().map(columns).toList();
        Map<Integer, Integer> widths = new HashMap<>();
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths.merge(column, Cells.width(row.get(column)), Math::max);
            }
        }
        for (int i = 0; i < rows.size(); i++) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.size(); column++) {
                String cell = rows.get(i).get(column);
                line.append(cell).append(" ".repeat(widths.getOrDefault(column, 0) - Cells.width(cell) + 2));
            }
            String verdict = sessions.get(i)
                    .verdict()
                    .map(finding -> "  " + finding.mark() + tr(finding.text()))
                    .orElse("");
            String task = sessions.get(i)
                    .task()
                    .map(own -> "  [" + own.name() + " " + tr(own.size()) + "]")
                    .orElse("");
            host.out().println(line + Sanitizer.clean(tr(sessions.get(i).title()) + task + verdict));
        }
    }

    private void printNarrow(Sessions.Summary session, int width) {
        String place = session.project()
                + session.task().map(task -> "/" + task.name()).orElse("");
        String state = session.verdict().map(CheckResult.Finding::mark).orElse("")
                + tr(session.state())
                + (session.unseen() ? "*" : "");
        host.out()
                .println(plain(session.id() + " ")
                        .plus(plain(place).truncatedAtStart(width - session.id().length() - 1))
                        .text());
        host.out()
                .println(plain("  " + tr(session.title()))
                        .spread(plain(state), width)
                        .text());
    }

    private static Line plain(String text) {
        return Line.of(Sanitizer.clean(text), Role.TEXT);
    }

    private static String ageOf(Sessions.Summary session) {
        return tr(Figures.age(System.currentTimeMillis() - session.modified()));
    }

    private String folderOf(Sessions.Summary session) {
        return Sanitizer.escaped(host.environment().abbreviate(session.folder()))
                .replace("\n", "\\n");
    }

    /** With -w, -c means the latest session of that task. */
    void continueTask(Options.Session options) throws IOException, Sessions.Unavailable {
        if (options.latest && !options.task().isEmpty()) {
            options.resume = store().list().stream()
                    .filter(session -> session.task()
                            .filter(task -> task.name().equals(options.task()))
                            .isPresent())
                    .findFirst()
                    .orElseThrow(() -> new Sessions.Unavailable(phrase(
                            "The task {0} has no session to continue. Start one by leaving out -c.", options.task())))
                    .id();
            options.latest = false;
        }
    }

    /** Where the session that -r names belongs, if that is not here. */
    Optional<Path> otherFolder(String id) throws IOException, Sessions.Unavailable {
        if (!store().idsStarting(id).isEmpty()) {
            return Optional.empty();
        }
        Optional<Path> folder = new SessionIndex(host.environment()).folderOf(id);
        if (folder.isPresent() && (!folder.get().isAbsolute() || !Files.isDirectory(folder.get()))) {
            host.application().moveSession(id, folder.get(), host.folder());
            host.report(tr(
                    "That session worked in {0}, which no longer exists. It now works in {1}.",
                    folder.get(), host.folder()));
            return Optional.empty();
        }
        return folder;
    }

    int list() throws IOException {
        List<Sessions.Summary> sessions = new SessionIndex(host.environment()).of(store());
        printTable(
                sessions,
                session -> List.of(
                        session.id(), session.live() ? tr(session.standing().whileLive()) : ageOf(session)));
        if (sessions.isEmpty()) {
            host.err().println(tr("This folder has no sessions yet."));
        }
        for (Sockets.Found found : sockets.find(
                id -> sessions.stream().noneMatch(session -> session.id().equals(id)))) {
            host.err().println(tr("In another folder: {0}", describe(found)));
        }
        return ExitStatus.DONE;
    }

    int stop(String id) throws Sessions.Unavailable {
        Sockets.Found found = theOne(candidates(id), id);
        try (RemoteSession session = visit(found)) {
            session.stop();
        }
        host.err().println(tr("Stopped session {0}.", found.id()));
        return ExitStatus.DONE;
    }

    private int answer(String id, String question, String word) throws Sessions.Unavailable, ConfigException {
        String option = word.matches("yes|no") ? "" : word;
        Answer.Choice choice = word.equals("no") ? Answer.Choice.NO : Answer.Choice.YES;
        Answer.Source source =
                host.environment().has(Phone.FROM_NOTIFICATION) ? Answer.Source.NOTIFICATION : Answer.Source.COMMAND;
        try (RemoteSession session = visit(theOne(candidates(id), id))) {
            Event.Answered answer = new Event.Answered(
                    question,
                    new Answer(
                            choice,
                            option.isEmpty() ? "" : offer(session, question, Integer.parseInt(option)),
                            source));
            List<Event> since = new ArrayList<>();
            long before = session.lastSeq();
            session.send(new Command.Respond(question, answer.answer()));
            session.forEachAfter(before, entry -> since.add(entry.event()));
            // An unattended session may finish and exit before it can be asked again.
            return since.contains(answer) || session.hasEnded()
                    ? ExitStatus.DONE
                    : host.fail(
                            ExitStatus.FAILED,
                            tr(
                                    "The question {0} is not open. To see the open questions, run wick attach {1}.",
                                    question, id));
        }
    }

    /** A number never approves a call. It only picks one of an open question's options. */
    private static String offer(RemoteSession session, String id, int number) throws ConfigException {
        SessionState state = new SessionState();
        session.forEachAfter(0, state::accept);
        return state.questions().stream()
                .filter(question -> question.id().equals(id)
                        && question.kind() == Question.Kind.OPEN
                        && number <= question.offers().size())
                .map(question -> question.offers().get(number - 1))
                .findFirst()
                .orElseThrow(() ->
                        new ConfigException(phrase("The question {0} is not open, or has no option {1}.", id, number)));
    }

    /** The session that {@code -c} or {@code -r} means, if it is live. */
    Optional<Sockets.Found> toJoin(Options.Session options) throws Sessions.Unavailable, IOException {
        if (options.latest) {
            Optional<String> latest = store().latestId();
            return sockets.find(each -> latest.map(each::equals).orElse(true)).stream()
                    .filter(found -> latest.isPresent() || isHere(found))
                    .findFirst();
        }
        return options.isPicked() ? Optional.empty() : toAttach(options.id());
    }

    /** With no id, any live session comes before this folder's latest. */
    Optional<Sockets.Found> toAttach(String id) throws Sessions.Unavailable {
        List<Sockets.Found> live = candidates(id);
        Optional<Sockets.Found> waiting = live.stream()
                .filter(found -> found.state().equals(Optional.of(Port.State.WAITING)))
                .findFirst();
        if (id.isEmpty() && (waiting.isPresent() || live.stream().anyMatch(this::isHere))) {
            return Optional.of(waiting.orElse(live.get(0)));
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
        if (!live.isEmpty()) {
            throw new Sessions.Unavailable(phrase(
                    "More than one session is running. Give one of these ids:\n{0}",
                    live.stream().map(this::describe).collect(Collectors.joining("\n"))));
        }
        throw new Sessions.Unavailable(
                id.isEmpty()
                        ? phrase("No session is running. wick sessions lists the earlier ones.")
                        : phrase(
                                "No session with the id \"{0}\" is running. wick sessions shows which ones are running.",
                                id));
    }

    private SessionStore store() throws IOException {
        return host.application().store(host.folder());
    }

    private RemoteSession visit(Sockets.Found found) throws Sessions.Unavailable {
        return RemoteSession.visit(sockets, found)
                .orElseThrow(() -> new Sessions.Unavailable(phrase("Session {0} has just ended.", found.id())));
    }

    private boolean isHere(Sockets.Found found) {
        try {
            return store().has(found.id()) || found.workspace().equals(Optional.of(store().workspace()));
        } catch (IOException folderHasGone) {
            return false;
        }
    }

    private String describe(Sockets.Found found) {
        return Sanitizer.clean(found.id() + "  " + tr(found.label()) + "  "
                + found.workspace().map(host.environment()::abbreviate).orElse(""));
    }
}
