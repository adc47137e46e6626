package dev.wick.front.tui.edit;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Phrase;
import dev.wick.front.tui.dialog.Approval;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The prompt: a draft with its history and completion, and when it was last typed in. */
public final class Editor implements Approval.Typing {
    private static final int MAX_CHARS = 4_000_000;

    private final Draft draft = new Draft();
    private final Recall recall;
    private final Completion completion;
    private final Consumer<Phrase> complaints;
    private long lastTypedAt = Long.MIN_VALUE / 2;
    private int width = 80;

    public Editor(
            InputHistory history,
            FileIndex files,
            Supplier<List<Completion.Option>> commands,
            Consumer<Phrase> complaints) {
        this.recall = new Recall(draft, history);
        this.completion = new Completion(draft, commands, files);
        this.complaints = complaints;
    }

    public Draft draft() {
        return draft;
    }

    public Recall recall() {
        return recall;
    }

    public Completion completion() {
        return completion;
    }

    public DraftLayout layout(int columns) {
        width = columns;
        return new DraftLayout(draft, columns);
    }

    /** Returns false at the top or bottom of the draft. */
    public boolean moveRows(int distance) {
        OptionalInt offset = layout(width).offsetRowsAway(distance);
        offset.ifPresent(draft::moveTo);
        return offset.isPresent();
    }

    public void step(int entries) {
        recall.step(entries);
        completion.dismiss(); // or a recalled command's list would take the arrow keys
    }

    /** Puts messages that were not sent back in front of the draft. */
    public void restore(List<String> messages) {
        if (messages.stream().allMatch(String::isEmpty)) {
            return;
        }
        draft.set(Stream.concat(messages.stream(), Stream.of(draft.text()))
                .filter(text -> !text.isEmpty())
                .collect(joining("\n")));
    }

    public void touched(long time) {
        lastTypedAt = time;
    }

    @Override
    public boolean isIdle() {
        return draft.isEmpty() && !recall.isSearching();
    }

    @Override
    public long lastTypedAt() {
        return lastTypedAt;
    }

    @Override
    public void type(String text, long time) {
        touched(time);
        if (draft.text().length() + text.length() > MAX_CHARS) {
            complaints.accept(
                    phrase(
                            "Nothing was pasted, because a message can have at most 4 million characters. Save the text to a file, and name the file."));
        } else {
            draft.insert(text);
            if (text.strip().chars().anyMatch(Character::isWhitespace)) {
                completion.dismiss(); // Enter must send a paste as it is, even if it ends like a mention
            }
        }
    }

    @Override
    public String take() {
        String text = draft.text();
        recall.remember(text);
        draft.set("");
        return text;
    }

    @Override
    public String swap(String text) {
        String old = draft.text();
        draft.set(text);
        completion.dismiss();
        return old;
    }

    @Override
    public String text() {
        return draft.text();
    }
}
