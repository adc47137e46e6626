package dev.wick.front.phone;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Threads;
import dev.wick.os.device.Termux;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Follower;
import dev.wick.protocol.LinkedEntry;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.protocol.SessionState;
import dev.wick.text.Sanitizer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows a session for the phone: awake while it works, a notification while a question waits, and one when a turn has ended. */
public final class Phone implements AutoCloseable {
    /** A button sets this variable for {@code wick answer}, so that the log can tell where the answer came from. */
    public static final String FROM_NOTIFICATION = "WICK_FROM_NOTIFICATION";

    private static final long LONG_TURN_MILLIS = 15_000;
    private static final int MAX_BUTTONS = 3;
    private static final int LABEL_CELLS = 20;

    private final String project;
    private final BooleanSupplier isAlone;
    /** Held while the log is read and a notification is changed. */
    private final Lock telling = new ReentrantLock();

    private boolean notifies;
    private final Termux termux;
    private final Port port;
    private final WakeLock wakeLock;
    private final List<Thread> followers = new ArrayList<>();
    private final Follower follower;
    private volatile boolean closed;
    private String shown = "";

    /** {@code isAlone} tells whether no screen shows the session. */
    public Phone(Termux termux, WakeLock wakeLock, Port port, String project, BooleanSupplier isAlone) {
        this.isAlone = isAlone;
        this.follower = new Follower(port.feed(), port.resumedAt(), this::accept);
        this.project = project;
        this.termux = termux;
        this.wakeLock = wakeLock;
        this.port = port;
    }

    /** Buttons need the session's socket, so {@code notifies} is false for one that has none. */
    public Phone start(boolean notifies) {
        // Each has its own thread, so that a notification that hangs cannot keep the phone awake or let it sleep.
        this.notifies = notifies;
        follow(() -> wakeLock.set(this, (port.state() == Port.State.WORKING || port.hasReminders()) && !closed));
        if (notifies) {
            follow(this::catchUp);
        }
        return this;
    }

    @Override
    public void close() {
        closed = true;
        if (notifies) {
            catchUp(); // a session with no screen ends as soon as its turn has
        }
        followers.forEach(Thread::interrupt);
    }

    private void follow(Runnable caughtUp) {
        followers.add(Threads.start("phone", () -> {
            try {
                for (long last = port.resumedAt(); !closed; ) {
                    port.feed().awaitEvent(last);
                    last = port.feed().lastSeq();
                    caughtUp.run();
                }
            } catch (InterruptedException e) {
                // The session has ended.
            } finally {
                caughtUp.run();
            }
        }));
    }

    private void catchUp() {
        telling.lock();
        try {
            follower.catchUp();
            updateNotification();
        } finally {
            telling.unlock();
        }
    }

    private void accept(LinkedEntry linked) {
        Entry entry = linked.entry();
        SessionState state = follower.state();
        if (entry.event() instanceof Event.TurnEnded ended && ended.outcome() != Event.TurnEnded.Outcome.INTERRUPTED) {
            boolean failed = ended.outcome() != Event.TurnEnded.Outcome.DONE;
            if (failed || entry.time() - state.turnStart() >= LONG_TURN_MILLIS || isAlone.getAsBoolean()) {
                String verdict = state.check().isEmpty() ? "" : tr(state.checkText()) + "\n";
                tellEnding(
                        failed || state.check().filter(CheckResult::hasFailed).isPresent(),
                        verdict + (failed ? tr(ended.message()) : state.lastReply()));
            }
        }
    }

    private void tellEnding(boolean failed, String text) {
        String name = QuestionNotice.label(project, 2 * LABEL_CELLS);
        List<String> arguments = List.of(
                "--id",
                "wick-end-" + port.sessionId(),
                "--priority",
                "high",
                "--title",
                failed ? tr("wick failed in {0}", name) : tr("wick is done in {0}", name));
        try {
            termux.run(
                    "notification",
                    arguments,
                    QuestionNotice.cut(Sanitizer.clean(project + ": " + text).strip()));
        } catch (IOException e) {
            // The screen and the list of sessions still show it.
        }
    }

    private void updateNotification() {
        Optional<Question> oldest =
                follower.state().questions().stream().findFirst().filter(question -> !closed);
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
                new ArrayList<>(List.of("--id", id, "--title", tr("wick is waiting for you"), "--priority", "high"));
        if (notice.offersYes()) {
            arguments.addAll(button(1, tr("Yes"), action(question, "yes")));
        }
        if (notice.offersNo()) {
            arguments.addAll(button(notice.offersYes() ? 2 : 1, tr("No"), action(question, "no")));
        }
        for (int i = 1;
                question.kind() == Question.Kind.OPEN
                        && i <= Math.min(MAX_BUTTONS, question.offers().size());
                i++) {
            String label = i + " " + QuestionNotice.label(question.offers().get(i - 1), LABEL_CELLS);
            arguments.addAll(button(i, label, action(question, String.valueOf(i))));
        }
        termux.run("notification", arguments, notice.body());
    }

    private static List<String> button(int number, String label, String action) {
        return List.of("--button" + number, label, "--button" + number + "-action", action);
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
