package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.os.file.OutgoingFiles;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.OutputExcerpt;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells a session's events in the chat: the reply as it streams, a line for each call, and how the turn ended. */
final class Narrator {
    private static final int SUBJECT_CELLS = 80;
    private static final int QUOTE_CELLS = 300;
    private static final int REMEMBERED_MESSAGES = 50;

    /** An edit makes no sound, so a turn that the user may have stopped watching ends with a message that does. */
    private static final long LONG_TURN_MILLIS = 15_000;

    private record Call(Sheet sheet, RichText label, boolean isCommand) {}

    private final Voice voice;
    private final OutgoingFiles files;
    private final boolean standsInForScreen;
    private final Map<String, Call> running = new HashMap<>();

    /** Messages from the chat that the log has not shown yet. They need no echo. */
    private final Deque<String> expected = new ArrayDeque<>();

    private Sheet sheet;
    private boolean awaitsModel;
    private String lastReply = "";

    Narrator(Voice voice, OutgoingFiles files, boolean standsInForScreen) {
        this.voice = voice;
        this.files = files;
        this.standsInForScreen = standsInForScreen;
        this.sheet = new Sheet(voice);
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

    void accept(Entry entry, long turnStart) {
        Event event = entry.event();
        if (event instanceof Event.Noticed notice) {
            if (!notice.screenOnly()) {
                note(notice.level() == Event.Noticed.Level.INFO ? notice.text() : Voice.warning(notice.text()));
            }
        } else if (event instanceof Event.AsideAnswered aside) {
            note(Phrase.join("\n\n", List.of(phrase("btw: {0}", excerpt(aside.question(), 200)), aside.answer())));
        } else if (event instanceof Event.Relayed relayed) {
            relay(relayed);
        } else if (entry.isMain()) {
            acceptMain(event, entry.time() - turnStart);
        } else if (event instanceof Event.ToolCalled called) { // of a sub-agent, only its latest call is shown
            sheet.setLine(
                    entry.agent(), RichText.of("↳ " + entry.agent() + ": ").plus("", label(called)));
        }
    }

    Voice voice() {
        return voice;
    }

    /** Tells only what is meant for the user wherever they are, and how a turn ends, with its last reply. */
    void acceptBriefly(Entry entry, boolean isNews) {
        Event event = entry.event();
        if (event instanceof Event.TurnStarted) {
            lastReply = "";
        } else if (event instanceof Event.Replied replied
                && entry.isMain()
                && !replied.message().text().isBlank()) {
            lastReply = replied.message().text();
        } else if (event instanceof Event.Relayed relayed && isNews) {
            relay(relayed);
        } else if (event instanceof Event.TurnEnded ended && isNews) {
            Phrase ending = ending(ended, 0);
            voice.say(ChatMarkdown.render(lastReply).plus("\n\n", italic(ending.isEmpty() ? phrase("Done.") : ending)));
        }
    }

    void note(Phrase text) {
        sheet.add(italic(text));
    }

    /** Brings the chat up to date, with the reply that is still streaming. */
    void show(String streaming) {
        boolean isSilent = awaitsModel && running.isEmpty();
        Phrase filler = isSilent ? phrase("Working…") : Phrase.NONE;
        sheet.show(streaming.isBlank() ? italic(filler) : ChatMarkdown.render(streaming));
    }

    /** What follows goes into a new message, below whatever has been said since this one. */
    void breakOff() {
        sheet.show(RichText.EMPTY);
        sheet = new Sheet(voice);
        awaitsModel = false;
    }

    private void acceptMain(Event event, long turnMillis) {
        if (event instanceof Event.UserSaid said) {
            breakOff();
            awaitsModel = true;
            if (!expected.remove(said.text())) {
                note(Phrase.plain("› " + excerpt(said.text(), QUOTE_CELLS)));
            }
        } else if (event instanceof Event.Replied replied) {
            sheet.add(ChatMarkdown.render(replied.message().text()));
            awaitsModel = false;
        } else if (event instanceof Event.ToolCalled called) {
            if (sheet.isFull()) {
                breakOff();
            }
            running.put(called.callId(), new Call(sheet, label(called), called.preview() instanceof Preview.Command));
            sheet.setLine(called.callId(), RichText.of("⏳ ").plus("", label(called)));
        } else if (event instanceof Event.ToolFinished finished) {
            finish(finished);
        } else if (event instanceof Event.QueueChanged queue) {
            if (!queue.waiting().isEmpty()
                    && expected.contains(queue.waiting().get(queue.waiting().size() - 1))) {
                voice.say(phrase("Queued for the model's next step. /stop interrupts the turn."));
            }
            queue.returned().forEach(text -> note(phrase("Not sent: {0}", excerpt(text, QUOTE_CELLS))));
        } else if (event instanceof Event.ContextAdded added && added.source() == Event.ContextAdded.Source.UNDO) {
            note(added.label());
        } else if (event instanceof Event.Compacted compacted) {
            note(phrase("Compacted to about {0} tokens.", Figures.tokens(compacted.tokensLeft())));
        } else if (event instanceof Event.TurnEnded ended) {
            breakOff();
            running.clear();
            voice.say(ending(ended, turnMillis));
        }
    }

    private void finish(Event.ToolFinished finished) {
        Call call = running.remove(finished.result().callId());
        awaitsModel = true;
        if (call == null) {
            return;
        }
        RichText mark = RichText.of(finished.status() == Event.ToolFinished.Status.DONE ? "✓ " : "✗ ");
        RichText line = mark.plus("", call.label())
                .plus(" · ", RichText.of(excerpt(voice.language().text(finished.brief()), SUBJECT_CELLS)));
        if (call.isCommand() && finished.status() == Event.ToolFinished.Status.FAILED) {
            List<String> last = OutputExcerpt.of(finished).stream()
                    .map(text -> excerpt(text, 2 * SUBJECT_CELLS))
                    .toList();
            line = line.plus("\n", RichText.code(String.join("\n", last), ""));
        }
        call.sheet().setLine(finished.result().callId(), line);
        if (!call.sheet().equals(sheet)) {
            call.sheet().show(RichText.EMPTY);
        }
    }

    private void relay(Event.Relayed relayed) {
        if (relayed.action() == Event.Relayed.Action.NOTIFY) {
            voice.say(Phrase.plain("🔔 " + relayed.text()));
        } else if (relayed.action() == Event.Relayed.Action.SEND_FILE) {
            voice.send(OutgoingFiles.nameOf(relayed.text()), () -> files.take(relayed.text()));
        } else if (standsInForScreen) {
            sheet.add(italic(phrase("To copy:")).plus("\n", RichText.code(Sanitizer.clean(relayed.text()), "")));
        }
    }

    private static RichText label(Event.ToolCalled called) {
        return RichText.of(excerpt(called.name(), SUBJECT_CELLS))
                .plus(" ", RichText.of(excerpt(called.subject(), SUBJECT_CELLS), "code"));
    }

    private RichText italic(Phrase text) {
        return RichText.of(Sanitizer.clean(voice.language().text(text)), "i");
    }

    /** Empty if there is nothing to add. */
    private static Phrase ending(Event.TurnEnded ended, long millis) {
        return switch (ended.outcome()) {
            case FAILED, LIMIT -> Voice.warning(ended.message());
            case INTERRUPTED -> ended.message().isEmpty() ? phrase("Interrupted.") : ended.message();
            case DONE ->
                ended.message().isEmpty() && millis > LONG_TURN_MILLIS
                        ? phrase("Done in {0}.", Figures.seconds(millis))
                        : ended.message();
        };
    }
}
