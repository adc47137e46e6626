package dev.wick.front.phone;

import dev.wick.base.Threads;
import dev.wick.os.device.Termux;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.protocol.SessionState;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows a session for the phone: awake while it works, and a notification with Yes and No while an approval waits. */
public final class Phone implements AutoCloseable {
    /** A button sets this variable for {@code wick answer}, so that the log can tell where the answer came from. */
    public static final String FROM_NOTIFICATION = "WICK_FROM_NOTIFICATION";

    private final String project;
    private final Termux termux;
    private final Port port;
    private final WakeLock wakeLock;
    private final List<Thread> followers = new ArrayList<>();
    private final SessionState state = new SessionState();
    private volatile boolean closed;
    private String shown = "";

    public Phone(Termux termux, WakeLock wakeLock, Port port, String project) {
        this.project = project;
        this.termux = termux;
        this.wakeLock = wakeLock;
        this.port = port;
    }

    /** Buttons need the session's socket, so {@code notifies} is false for one that has none. */
    public Phone start(boolean notifies) {
        // Each has its own thread, so that a notification that hangs cannot keep the phone awake or let it sleep.
        follow(entry -> {}, () -> wakeLock.set(this, port.state() == Port.State.WORKING && !closed));
        if (notifies) {
            follow(this::accept, this::updateNotification);
        }
        return this;
    }

    @Override
    public void close() {
        closed = true;
        updateNotification();
        followers.forEach(Thread::interrupt);
    }

    private void follow(Consumer<Entry> reader, Runnable caughtUp) {
        followers.add(Threads.start("phone", () -> {
            try {
                for (long seq = port.resumedAt(); !closed; ) {
                    port.feed().awaitEvent(seq);
                    seq = port.feed().forEachAfter(seq, reader);
                    caughtUp.run();
                }
            } catch (InterruptedException e) {
                // The session has ended.
            } finally {
                caughtUp.run();
            }
        }));
    }

    private synchronized void accept(Entry entry) {
        state.accept(entry);
    }

    private synchronized void updateNotification() {
        Optional<Question> oldest = state.questions().stream().findFirst().filter(question -> !closed);
        String wanted = oldest.map(Question::id).orElse("");
        if (wanted.equals(shown)) {
            return;
        }
        shown = wanted;
        String id = "wick-" + port.sessionId();
        try {
            if (oldest.isPresent()) {
                show(id, oldest.get());
            } else {
                termux.run("notification-remove", List.of(id), "");
            }
        } catch (IOException e) {
            shown = ""; // there is none to remove, and the screen still asks
        }
    }

    /** Android runs a button's action in a shell, so text from the model goes only into the body, by standard input. */
    private void show(String id, Question question) throws IOException {
        QuestionNotice notice = QuestionNotice.of(project, question);
        List<String> arguments =
                new ArrayList<>(List.of("--id", id, "--title", "wick is waiting for you", "--priority", "high"));
        if (notice.offersYes()) {
            arguments.addAll(button(1, "Yes", question));
        }
        if (notice.offersNo()) {
            arguments.addAll(button(notice.offersYes() ? 2 : 1, "No", question));
        }
        termux.run("notification", arguments, notice.body());
    }

    private List<String> button(int number, String label, Question question) {
        String option = "--button" + number;
        return List.of(option, label, option + "-action", action(question, label.toLowerCase(Locale.ROOT)));
    }

    /** An action starts with none of this process's environment. */
    private String action(Question question, String answer) {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
        return FROM_NOTIFICATION + "=1 LC_ALL=C.UTF-8 XDG_STATE_HOME="
                + quoted(String.valueOf(termux.environment().stateFolder().getParent()))
                + " TMPDIR=" + quoted(termux.environment().tempFolder().toString()) + " "
                + Stream.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                classPath,
                                "dev.wick.Main",
                                "answer",
                                port.sessionId(),
                                question.id(),
                                answer)
                        .map(Phone::quoted)
                        .collect(Collectors.joining(" "));
    }

    /** Without a backslash, which Termux's script would read as an escape. */
    private static String quoted(String word) {
        return word.matches("[\\w./:=-]+") ? word : "'" + word.replace("'", "'\"'\"'") + "'";
    }
}
