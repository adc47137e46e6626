package dev.wick.undo.revert;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.Hunk;
import dev.wick.base.IoErrors;
import dev.wick.base.IoFailure;
import dev.wick.base.Phrase;
import dev.wick.os.file.Diff;
import dev.wick.os.file.Encoding;
import dev.wick.os.file.TextFile;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.ObjectStore;
import dev.wick.undo.store.Stopped;
import dev.wick.undo.store.Version;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Shows changes to several files as one preview. Names and hunks each have {@code maxBytes}, so that a long diff never pushes a file's name out.
 */
public record ChangeList(ObjectStore store, Encoding encoding, int maxBytes) {
    private static final int MAX_DIFFS = 200;
    private static final int MAX_NAMED = 20;
    private static final long MAX_BYTES_COUNTED = 4L << 20;
    private static final Diff NO_LINES = new Diff(List.of(), 0, 0, 0);
    private static final long MAX_BYTES_COMPARED = 32L << 20;

    /** The first few names, and how many more there are. */
    public static Phrase listed(Collection<?> names) {
        Phrase first = Phrase.list(names.stream().limit(MAX_NAMED).toList());
        return names.size() > MAX_NAMED ? phrase("{0} and {1} more", first, names.size() - MAX_NAMED) : first;
    }

    public Preview.Diff of(List<Change> changes, List<Phrase> warnings, List<Phrase> notes, Cancellation cancellation)
            throws Stopped {
        List<Preview.File> files = new ArrayList<>();
        int diffs = 0;
        long nameBytes = 0;
        long hunkBytes = 0;
        long compared = 0;
        while (files.size() < changes.size() && nameBytes < maxBytes) {
            Stopped.check(cancellation);
            Change change = changes.get(files.size());
            Preview.File file = file(change, NO_LINES, Phrase.NONE);
            boolean hasContent = change.before().isFile() || change.after().isFile();
            if (hasContent && diffs++ < MAX_DIFFS && hunkBytes < maxBytes && compared < MAX_BYTES_COMPARED) {
                // One file takes half of what is left at most, unless it is the last.
                file = withHunks(change, (int) (maxBytes - hunkBytes) / (files.size() + 1 == changes.size() ? 1 : 2));
                hunkBytes += Hunk.unified(file.hunks()).getBytes(UTF_8).length;
                compared += sizeOf(change.before()) + sizeOf(change.after());
            } else if (hasContent && diffs <= MAX_DIFFS + 1) {
                file = file(
                        change,
                        NO_LINES,
                        phrase("The lines of this file and of those below are not shown, because there are too many."));
                diffs = MAX_DIFFS + 1;
            }
            nameBytes += file.heading().english().getBytes(UTF_8).length + 2;
            files.add(file);
        }
        List<Phrase> all = new ArrayList<>(warnings);
        if (files.size() < changes.size()) {
            all.add(unnamed(changes.subList(files.size(), changes.size())));
        }
        return new Preview.Diff(List.copyOf(all), files, notes);
    }

    /** Folders are not counted. Lines are counted only if that is little work. */
    public Event.ChangesCounted count(List<Change> changes, int others) {
        List<Change> files = changes.stream()
                .filter(change -> !change.before().isFolder() && !change.after().isFolder())
                .toList();
        if (files.size() > MAX_DIFFS
                || files.stream()
                                .mapToLong(file -> sizeOf(file.before()) + sizeOf(file.after()))
                                .sum()
                        > MAX_BYTES_COUNTED) {
            return new Event.ChangesCounted(files.size(), 0, 0, others);
        }
        List<Preview.File> counted =
                files.stream().map(file -> withHunks(file, 0)).toList();
        return new Event.ChangesCounted(
                files.size(),
                counted.stream().mapToInt(Preview.File::added).sum(),
                counted.stream().mapToInt(Preview.File::removed).sum(),
                others);
    }

    private static Phrase unnamed(List<Change> changes) {
        List<String> tops = changes.stream()
                .map(change -> change.path().replaceFirst("(?s)(?<=.)/.*", "/"))
                .distinct()
                .toList();
        return phrase("The list is too long to show {0} more files. They are in: {1}", changes.size(), listed(tops));
    }

    private static Preview.File file(Change change, Diff diff, Phrase note) {
        Version before = change.before();
        Version after = change.after();
        Preview.Action action = before.exists() ? Preview.Action.CHANGE : Preview.Action.CREATE;
        Phrase detail = Phrase.NONE;
        if (!after.exists()) {
            action = Preview.Action.REMOVE;
        } else if (after.isLink()) {
            detail = Phrase.plain(" -> " + after.content());
        } else if (before.kind() == after.kind() && before.mode() != after.mode()) {
            detail = Phrase.join("", List.of(" ", phrase("(mode {0})", Integer.toOctalString(after.mode()))));
        }
        String path = change.path() + ((after.exists() ? after : before).isFolder() ? "/" : "");
        return new Preview.File(
                action, path, detail, diff.added(), diff.removed(), diff.hunks(), diff.hiddenLines(), note);
    }

    private Preview.File withHunks(Change change, int room) {
        try {
            return file(change, Diff.between(textOf(change.before()), textOf(change.after()), room), Phrase.NONE);
        } catch (IOException e) {
            return file(change, NO_LINES, IoErrors.describe(e));
        }
    }

    private long sizeOf(Version version) {
        return version.isFile() ? store.sizeOf(version.content()) : 0;
    }

    private String textOf(Version version) throws IOException {
        if (!version.isFile()) {
            return "";
        }
        return TextFile.of(store.get(version.content()), encoding)
                .orElseThrow(() -> new IoFailure(phrase("a binary file")))
                .text();
    }
}
