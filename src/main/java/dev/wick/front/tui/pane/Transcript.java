package dev.wick.front.tui.pane;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.LinkedEntry;
import dev.wick.protocol.Live;
import dev.wick.protocol.Message;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Update;
import dev.wick.text.GrowingText;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** The conversation pane and the thinking pane, as they follow from the log. Long texts stay in the log until shown. */
public final class Transcript {
    private static final int THOUGHT_END_CHARS = 300;

    private static final int MARK_CHARS = 200;

    /** One of the user's messages, as a place to rewind to. */
    public record Mark(long seq, String start, int blocksBefore) {}

    private final NavigableMap<Long, Mark> messages = new TreeMap<>();
    private final Feed feed;
    private final Streams chat = new Streams(GrowingText::markdown);
    private final Streams thoughts = new Streams(width -> GrowingText.plain(Role.THINKING.style(), width));
    private final Scroller chatView = new Scroller(chat.blocks(), true);
    private final Scroller thinkingView = new Scroller(thoughts.blocks(), true);
    private final WorkLog work;
    private long lastReplySeq;
    private int lastReplyBlock;
    private String thoughtEnd = "";
    private String liveThoughtEnd = "";

    public Transcript(Feed feed, SessionState state) {
        this.feed = feed;
        this.work = new WorkLog(feed, chat, state);
    }

    public Scroller chat() {
        return chatView;
    }

    public Scroller thinking() {
        return thinkingView;
    }

    /** Oldest first. */
    public List<Mark> messages() {
        return List.copyOf(messages.values());
    }

    public boolean hasThinking() {
        return !thoughts.blocks().isEmpty();
    }

    public boolean hasThoughtInThisTurn() {
        return !(thoughtEnd + liveThoughtEnd).isBlank();
    }

    /** The end of the latest thought, on one line. */
    public Line latestThought(int width) {
        String thought = liveThoughtEnd.isBlank() ? thoughtEnd : liveThoughtEnd;
        return Line.of(Sanitizer.clean(thought).strip(), Role.THINKING).truncatedAtStart(width);
    }

    public void showLastReply() {
        chatView.showStartOf(lastReplyBlock);
    }

    /** The source of the latest finished reply, or "". */
    public String lastReply() {
        return reply(lastReplySeq).map(Message.Assistant::text).orElse("");
    }

    /** Adds something that is on this screen only. */
    public void add(Block block) {
        chat.add(block);
    }

    public void stream(Update update) {
        chat.stream(update.liveText(Live.Kind.REPLY));
        if (chat.blocks().size() > chat.finishedCount()) {
            lastReplyBlock = chat.finishedCount();
        }
        thoughts.stream(update.liveText(Live.Kind.THINKING).stripLeading());
        liveThoughtEnd = endOf(update.liveText(Live.Kind.THINKING));
    }

    public void accept(LinkedEntry linked) {
        Entry entry = linked.entry();
        long seq = entry.seq();
        Event event = entry.event();
        work.accept(linked);
        if (!entry.isMain()) {
            if (event instanceof Event.Noticed notice) {
                add(Blocks.notice(notice.level(), Phrase.join(": ", List.of(entry.agent(), notice.text()))));
            }
        } else if (event instanceof Event.Rewound rewound) {
            Mark mark = messages.get(rewound.to());
            if (mark != null) {
                chat.truncate(mark.blocksBefore());
            }
            messages.tailMap(rewound.to(), true).clear();
            lastReplySeq = 0;
            lastReplyBlock = 0;
        } else if (event instanceof Event.Relayed relayed && relayed.action() == Event.Relayed.Action.NOTIFY) {
            add(Blocks.notice(Event.Noticed.Level.WARNING, Phrase.plain(relayed.text())));
        } else if (event instanceof Event.UserSaid said) {
            messages.put(
                    seq,
                    new Mark(
                            seq,
                            said.text().substring(0, Math.min(said.text().length(), MARK_CHARS)),
                            chat.finishedCount()));
            addStored(seq, Event.UserSaid.class, Blocks::user);
        } else if (event instanceof Event.TurnStarted) {
            thoughtEnd = "";
        } else if (event instanceof Event.Replied replied) {
            chat.finish(
                    replied.message().text(),
                    () -> reply(seq).map(Message.Assistant::text).orElse(""));
            thoughts.finish(
                    replied.message().thinking().stripLeading(),
                    () -> reply(seq).map(Message.Assistant::thinking).orElse("").stripLeading());
            thoughtEnd = replied.message().thinking().isBlank()
                    ? thoughtEnd
                    : endOf(replied.message().thinking());
            if (!replied.message().text().isBlank()) {
                lastReplySeq = seq;
                lastReplyBlock = chat.finishedCount() - 1;
            }
        } else if (event instanceof Event.ContextAdded added) {
            addContext(seq, added);
        } else if (event instanceof Event.TaskSet task) {
            add(Blocks.notice(Event.Noticed.Level.INFO, phrase("The task {0} has its own tree.", task.name())));
        } else if (event instanceof Event.Noticed notice) {
            add(Blocks.notice(notice.level(), notice.text()));
        } else if (event instanceof Event.GoalSet set) {
            add(Blocks.notice(Event.Noticed.Level.INFO, set.goal().describe()));
        } else if (event instanceof Event.AsideAnswered) {
            addStored(seq, Event.AsideAnswered.class, Blocks::aside);
        } else if (event instanceof Event.Pruned pruned) {
            add(Blocks.notice(
                    Event.Noticed.Level.INFO,
                    phrase("Old results were moved to files, which leaves about {0} tokens.", pruned.tokensLeft())));
        } else if (event instanceof Event.Compacted compacted) {
            add(Blocks.notice(
                    Event.Noticed.Level.INFO, phrase("Compacted to about {0} tokens.", compacted.tokensLeft())));
        } else if (event instanceof Event.TurnEnded ended && !ended.message().isEmpty()) {
            add(Blocks.notice(
                    switch (ended.outcome()) {
                        case FAILED -> Event.Noticed.Level.ERROR;
                        case LIMIT -> Event.Noticed.Level.WARNING;
                        case DONE, INTERRUPTED -> Event.Noticed.Level.INFO;
                    },
                    ended.message()));
        }
    }

    private void addContext(long seq, Event.ContextAdded added) {
        switch (added.source()) {
            case SHELL -> addStored(seq, Event.ContextAdded.class, Blocks::shell);
            case UNDO, HOOK, PROCESS -> add(Blocks.notice(Event.Noticed.Level.INFO, added.label()));
            case INSTRUCTIONS ->
                add(Blocks.notice(
                        Event.Noticed.Level.INFO,
                        phrase("The instructions or skills have changed, and the model was told.")));
            default -> {}
        }
    }

    private static String endOf(String thought) {
        return thought.substring(Math.max(0, thought.length() - THOUGHT_END_CHARS));
    }

    private <E extends Event> void addStored(long seq, Class<E> kind, BiFunction<E, Integer, List<Line>> layout) {
        add(Block.of(width ->
                feed.event(seq, kind).map(event -> layout.apply(event, width)).orElse(List.of())));
    }

    private Optional<Message.Assistant> reply(long seq) {
        return feed.event(seq, Event.Replied.class).map(Event.Replied::message);
    }
}
