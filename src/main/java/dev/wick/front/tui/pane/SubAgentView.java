package dev.wick.front.tui.pane;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Live;
import dev.wick.protocol.Message;
import dev.wick.protocol.Update;
import dev.wick.text.GrowingText;
import dev.wick.text.Role;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What the tool log knows of one sub-agent: its model, its present step, its tokens, and all that it has thought and said. */
final class SubAgentView {

    private final String id;
    private final Feed feed;
    private final Streams story = new Streams(width -> GrowingText.plain(Role.THINKING.style(), width));
    private String model = "";
    private long tokens;
    private String call = "";
    private Phrase activity = phrase("starting");
    private boolean waiting;

    SubAgentView(String id, Feed feed) {
        this.id = id;
        this.feed = feed;
    }

    String id() {
        return id;
    }

    String model() {
        return model;
    }

    long tokens() {
        return tokens;
    }

    /** Whether its latest call has yet to be approved. */
    boolean isWaiting() {
        return waiting;
    }

    String step() {
        return call.isEmpty() ? tr(activity) : call;
    }

    /** It grows as the sub-agent works. */
    List<Block> story() {
        return story.blocks();
    }

    /** Takes the sub-agent's own entries. */
    void accept(Entry entry) {
        long seq = entry.seq();
        waiting = entry.event() instanceof Event.ToolCalled;
        if (entry.event() instanceof Event.ModelSelected selected) {
            model = selected.model().isEmpty() ? selected.backend() : selected.model();
        } else if (entry.event() instanceof Event.UserSaid) {
            addStored(() -> feed.event(seq, Event.UserSaid.class)
                    .map(task -> tr("Task: {0}", task.text()))
                    .orElse(""));
        } else if (entry.event() instanceof Event.Replied replied) {
            tokens += replied.usage().tokens();
            Supplier<Optional<Message.Assistant>> stored =
                    () -> feed.event(seq, Event.Replied.class).map(Event.Replied::message);
            story.finish(
                    replied.message().thinking().stripLeading(),
                    () -> stored.get()
                            .map(Message.Assistant::thinking)
                            .orElse("")
                            .stripLeading());
            if (!replied.message().text().isBlank()) {
                addStored(() -> stored.get().map(Message.Assistant::text).orElse(""));
            }
        } else if (entry.event() instanceof Event.ToolFinished) {
            call = "";
        }
    }

    void called(String summary, Block row) {
        call = summary;
        story.add(row);
    }

    void stream(Update update) {
        story.stream((update.liveText(id, Live.Kind.THINKING) + "\n\n" + update.liveText(id, Live.Kind.REPLY)).strip());
        activity = update.activity(id);
    }

    /** Takes the result that its parent got. */
    void ended(Event.ToolFinished result) {
        story.stream("");
        if (result.status() != Event.ToolFinished.Status.DONE) {
            story.add(Blocks.notice(
                    Event.Noticed.Level.WARNING, Phrase.plain(result.result().text())));
        }
    }

    private void addStored(Supplier<String> text) {
        story.add(Block.of(width -> Blocks.prose(text.get()).lines(width)));
    }
}
