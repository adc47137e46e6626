package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.os.file.OutgoingFiles;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.LinkedEntry;
import dev.wick.protocol.Preview;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.ToolCall;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.OutputExcerpt;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import dev.wick.text.TurnReport;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells a session's events in the chat: the reply as it streams, a line for each call, and how the turn ended. Where a
 * message cannot be edited, it tells only the result, with the turn's notes above it.
 */
final class Narrator {
    private static final int SUBJECT_CELLS = 80;
    private static final int QUOTE_CELLS = 300;
    private static final int REMEMBERED_MESSAGES = 50;
    private static final int MAX_HELD_NOTES = 8;

    /** An edit makes no sound, so a turn that the user may have stopped watching ends with a message that does. */
    private static final long LONG_TURN_MILLIS = 15_000;

    private final SessionSender sender;
    private final OutgoingFiles files;
    private final boolean standsInForScreen;
    /** The message that has the line of each call which has not finished. */
    private final Map<ToolCall, GrowingMessage> running = new HashMap<>();

    /** Messages from the chat that the log has not shown yet. They need no echo. */
    private final Deque<String> expected = new ArrayDeque<>();

    /** Where a message cannot be edited, the latest notes that have not been sent. */
    private final Deque<RichText> heldNotes = new ArrayDeque<>();

    /** Where only results are told: the latest words that the model has said beside a call. */
    private String untold = "";

    private boolean owesFeedback;
    private GrowingMessage growing;
    private boolean awaitsModel;
    /** A stop ends each job that waits behind the turn too, and the chat is told only once. */
    private boolean hasJustBeenInterrupted;

    private Event.ModelSelected model = new SessionState().model();
    private Event.ModeChanged mode = new SessionState().mode();

    Narrator(SessionSender sender, OutgoingFiles files, boolean standsInForScreen) {
        this.sender = sender;
        this.files = files;
        this.standsInForScreen = standsInForScreen;
        this.growing = new GrowingMessage(sender);
    }

    /** The start of {@code text}, on one line. */
    static String excerpt(String text, int cells) {
        return Line.of(Sanitizer.escaped(text.strip()), Role.TEXT)
                .truncated(cells)
                .text();
    }

    void expect(String message) {
        expected.addFirst(message);
        if (expected.size() > REMEMBERED_MESSAGES) {
            expected.removeLast();
        }
    }

    void expectFeedback() {
        hasJustBeenInterrupted = false;
        owesFeedback = true;
    }

    /** Tells of a new model, effort or mode. How a session starts out is no news: it sets its mode first, and then its model. */
    void noteSettings(SessionState state, boolean isNews) {
        if (isNews && !model.backend().isEmpty()) {
            String effort = state.model().effort();
            if (!model.model().isEmpty() && !StatusText.model(model).equals(StatusText.model(state.model()))) {
                note(phrase("Model: {0}", StatusText.model(state.model())));
            } else if (!model.effort().equals(effort)) {
                note(phrase("Effort: {0}", effort.isEmpty() ? phrase("the model decides") : Phrase.plain(effort)));
            } else if (!mode.equals(state.mode())) {
                note(StatusText.mode(state.mode()));
            }
        }
        model = state.model();
        mode = state.mode();
    }

    void accept(LinkedEntry linked, SessionState state) {
        Entry entry = linked.entry();
        Event event = entry.event();
        if (entry.isMain() && event instanceof Event.TurnEnded ended) {
            boolean isInterruption = ended.outcome() == Event.TurnEnded.Outcome.INTERRUPTED;
            if (isInterruption && hasJustBeenInterrupted) {
                return;
            }
            hasJustBeenInterrupted = isInterruption;
        } else if (event instanceof Event.UserSaid) {
            hasJustBeenInterrupted = false;
        }
        if (event instanceof Event.Noticed notice) {
            if (!notice.screenOnly()) {
                note(notice.level() == Event.Noticed.Level.INFO ? notice.text() : SessionSender.warning(notice.text()));
            }
        } else if (event instanceof Event.AsideAnswered aside) {
            owesFeedback = true;
            note(Phrase.join("\n\n", List.of(phrase("btw: {0}", excerpt(aside.question(), 200)), aside.answer())));
        } else if (event instanceof Event.Relayed relayed) {
            relay(relayed);
        } else if (!sender.outbox().isInteractive() && isProgress(event)) {
            holdWords(linked);
        } else if (!sender.outbox().isInteractive() && event instanceof Event.TurnEnded && entry.isMain()) {
            acceptBriefly(event, state);
        } else if (entry.isMain()) {
            acceptMain(linked, state);
        } else if (event instanceof Event.ToolCalled) { // of a sub-agent, only its latest call is shown
            growing.setLine(
                    entry.agent(),
                    RichText.of("↳ " + entry.agent() + ": ")
                            .plus("", label(linked.call().orElseThrow())));
        }
    }

    private static boolean isProgress(Event event) {
        return event instanceof Event.Replied
                || event instanceof Event.ToolCalled
                || event instanceof Event.ToolFinished
                || event instanceof Event.Compacted;
    }

    void holdWords(LinkedEntry linked) {
        if (linked.isMain()
                && linked.event() instanceof Event.Replied replied
                && !replied.message().calls().isEmpty()
                && !replied.message().text().isBlank()) {
            untold = replied.message().text();
        }
    }

    /** The model's question may mean nothing without what it has just said. */
    void introduceQuestion() {
        if (!untold.isEmpty()) {
            sender.say(Post.Kind.QUESTION, ChatMarkdown.render(untold));
        }
        untold = "";
    }

    /** A last reply that is shorter than what came before it may only point there. */
    private String resultOf(SessionState state) {
        String earlier = untold;
        untold = "";
        return earlier.length() > state.lastReply().length() ? earlier + "\n\n" + state.lastReply() : state.lastReply();
    }

    SessionSender sender() {
        return sender;
    }

    /** Tells only what is meant for the user wherever they are, and how a turn ends, with its last reply. */
    void acceptBriefly(Event event, SessionState state) {
        if (event instanceof Event.Relayed relayed) {
            relay(relayed);
        } else if (event instanceof Event.TurnEnded ended) {
            Phrase ending = ending(ended, 0);
            if (ending.isEmpty() && state.check().filter(CheckResult::hasFailed).isEmpty()) {
                ending = phrase("Done.");
            }
            sender.say(
                    Post.Kind.RESULT,
                    takeNotes()
                            .plus("\n\n", ChatMarkdown.render(resultOf(state)))
                            .plus(
                                    "\n\n",
                                    italic(Phrase.join(
                                            "\n", List.of(ending, TurnReport.of(state, sender.language()))))));
        }
    }

    private void note(Phrase text) {
        add(italic(text));
    }

    private void add(RichText note) {
        if (sender.outbox().isInteractive()) {
            growing.add(note);
            return;
        }
        heldNotes.add(note);
        if (heldNotes.size() > MAX_HELD_NOTES) {
            heldNotes.remove();
        }
    }

    private RichText takeNotes() {
        RichText all = RichText.join("\n", List.copyOf(heldNotes));
        heldNotes.clear();
        owesFeedback = false;
        return all;
    }

    /** Brings the chat up to date, with the reply that is still streaming. */
    void show(String streaming, boolean inTurn) {
        if (!sender.outbox().isInteractive()) {
            if (!heldNotes.isEmpty() && (owesFeedback || !inTurn)) {
                sender.say(takeNotes());
            }
            return;
        }
        boolean isSilent = awaitsModel && running.isEmpty();
        Phrase filler = isSilent ? phrase("Working…") : Phrase.NONE;
        growing.show(streaming.isBlank() ? italic(filler) : ChatMarkdown.render(streaming));
    }

    /** What follows goes into a new message, below whatever has been said since this one. */
    void breakOff() {
        growing.show(RichText.EMPTY);
        growing = new GrowingMessage(sender);
        awaitsModel = false;
    }

    private void acceptMain(LinkedEntry linked, SessionState state) {
        Event event = linked.event();
        if (event instanceof Event.UserSaid said) {
            breakOff();
            awaitsModel = true;
            if (!expected.remove(said.text())) {
                note(Phrase.plain("› " + excerpt(said.text(), QUOTE_CELLS)));
            }
        } else if (event instanceof Event.Replied replied) {
            growing.add(ChatMarkdown.render(replied.message().text()));
            awaitsModel = false;
        } else if (event instanceof Event.ToolCalled) {
            if (growing.isFull()) {
                breakOff();
            }
            ToolCall call = linked.call().orElseThrow();
            running.put(call, growing);
            growing.setLine(call.key().id(), RichText.of("⏳ ").plus("", label(call)));
        } else if (event instanceof Event.ToolFinished finished) {
            awaitsModel = true;
            linked.call().ifPresent(call -> finish(call, finished));
        } else if (event instanceof Event.QueueChanged queue) {
            if (!queue.waiting().isEmpty()
                    && expected.contains(queue.waiting().get(queue.waiting().size() - 1))) {
                sender.say(phrase("Queued for the model's next step. /stop interrupts the turn."));
            }
            queue.returned().forEach(text -> note(phrase("Not sent: {0}", excerpt(text, QUOTE_CELLS))));
        } else if (event instanceof Event.ContextAdded added
                && (added.source() == Event.ContextAdded.Source.UNDO
                        || added.source() == Event.ContextAdded.Source.PROCESS)) {
            note(added.label());
        } else if (event instanceof Event.GoalSet set) {
            note(set.goal().describe());
        } else if (event instanceof Event.Compacted compacted) {
            note(phrase("Compacted to about {0} tokens.", Figures.tokens(compacted.tokensLeft())));
        } else if (event instanceof Event.TurnEnded ended) {
            breakOff();
            running.clear();
            sender.say(Phrase.join(
                    "\n",
                    List.of(
                            ending(ended, state.changes().isPresent() ? 0 : state.turnMillis()),
                            TurnReport.of(state, sender.language()))));
        }
    }

    private void finish(ToolCall call, Event.ToolFinished finished) {
        GrowingMessage message = running.remove(call);
        if (message == null) {
            return;
        }
        String outcome = finished.status() == Event.ToolFinished.Status.DONE ? "✓ " : "✗ ";
        RichText mark = RichText.of(finished.brief().equals(Event.ToolFinished.RUNNING) ? "· " : outcome);
        RichText line = mark.plus("", label(call))
                .plus(" · ", RichText.of(excerpt(sender.language().text(finished.brief()), SUBJECT_CELLS)));
        if (call.shows(Preview.Command.class) && finished.status() == Event.ToolFinished.Status.FAILED) {
            List<String> last = OutputExcerpt.of(finished).stream()
                    .map(text -> excerpt(text, 2 * SUBJECT_CELLS))
                    .toList();
            line = line.plus("\n", RichText.code(String.join("\n", last), ""));
        }
        message.setLine(finished.result().callId(), line);
        if (!message.equals(growing)) {
            message.show(RichText.EMPTY);
        }
    }

    private void relay(Event.Relayed relayed) {
        if (relayed.action() == Event.Relayed.Action.NOTIFY) {
            sender.say(Phrase.plain("🔔 " + relayed.text()));
        } else if (relayed.action() == Event.Relayed.Action.SEND_FILE) {
            sender.send(OutgoingFiles.nameOf(relayed.text()), () -> files.take(relayed.text()));
        } else if (standsInForScreen) {
            add(italic(phrase("To copy:")).plus("\n", RichText.code(Sanitizer.clean(relayed.text()), "")));
        }
    }

    private static RichText label(ToolCall called) {
        return RichText.of(excerpt(called.name(), SUBJECT_CELLS))
                .plus(" ", RichText.of(excerpt(called.subject(), SUBJECT_CELLS), RichText.Mark.CODE));
    }

    private RichText italic(Phrase text) {
        return RichText.of(Sanitizer.clean(sender.language().text(text)), RichText.Mark.ITALIC);
    }

    /** Empty if there is nothing to add. */
    private static Phrase ending(Event.TurnEnded ended, long millis) {
        return switch (ended.outcome()) {
            case FAILED, LIMIT -> SessionSender.warning(ended.message());
            case INTERRUPTED -> ended.message().isEmpty() ? phrase("Interrupted.") : ended.message();
            case DONE ->
                ended.message().isEmpty() && millis > LONG_TURN_MILLIS
                        ? phrase("Done in {0}.", Figures.seconds(millis))
                        : ended.message();
        };
    }
}
