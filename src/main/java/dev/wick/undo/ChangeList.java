package dev.wick.undo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.os.file.Diff;
import dev.wick.os.file.TextFile;
import java.io.IOException;
import java.util.Collection;
import java.util.List;

/**
 * Writes changes to several files as one preview: a "#" line for each file, then its hunks. A "!" line is a warning.
 * Names and hunks each have {@code maxBytes}, so that a long diff never pushes a file's name out.
 */
record ChangeList(ObjectStore store, int maxBytes) {
    private static final int MAX_DIFFS = 200;
    private static final int MAX_NAMED = 20;
    private static final long MAX_BYTES_COMPARED = 32L << 20;

    /** The first few names, and how many more there are. */
    static String listed(Collection<String> names) {
        String first = names.stream().limit(MAX_NAMED).collect(joining(", "));
        return names.size() > MAX_NAMED ? first + " and " + (names.size() - MAX_NAMED) + " more" : first;
    }

    String of(List<Change> changes, List<String> warnings, Cancellation cancellation) throws Stopped {
        StringBuilder files = new StringBuilder();
        int named = 0;
        int diffs = 0;
        long nameBytes = 0;
        long hunkBytes = 0;
        long compared = 0;
        while (named < changes.size() && nameBytes < maxBytes) {
            Stopped.check(cancellation);
            Change change = changes.get(named++);
            String heading = "#" + oneLine(heading(change)) + "\n";
            files.append(heading);
            nameBytes += heading.getBytes(UTF_8).length;
            boolean hasContent = change.before().isFile() || change.after().isFile();
            if (hasContent && diffs++ < MAX_DIFFS && hunkBytes < maxBytes && compared < MAX_BYTES_COMPARED) {
                // One file takes half of what is left at most, unless it is the last.
                String hunks = hunks(change, (int) (maxBytes - hunkBytes) / (named == changes.size() ? 1 : 2));
                files.append(hunks);
                hunkBytes += hunks.getBytes(UTF_8).length;
                compared += sizeOf(change.before()) + sizeOf(change.after());
            } else if (hasContent && diffs <= MAX_DIFFS + 1) {
                files.append(
                        "\\ The lines of this file and of those below are not shown, because there are too many.\n");
                diffs = MAX_DIFFS + 1;
            }
        }
        StringBuilder text = new StringBuilder();
        warnings.forEach(warning -> text.append('!').append(oneLine(warning)).append('\n'));
        if (named < changes.size()) {
            text.append('!')
                    .append(oneLine(unnamed(changes.subList(named, changes.size()))))
                    .append('\n');
        }
        return text.append(files).toString();
    }

    private static String unnamed(List<Change> changes) {
        List<String> tops = changes.stream()
                .map(change -> change.path().replaceFirst("(?s)/.*", "/"))
                .distinct()
                .toList();
        return "The list is too long to show " + changes.size() + " more files. They are in: " + listed(tops);
    }

    private static String heading(Change change) {
        Version before = change.before();
        Version after = change.after();
        if (!after.exists()) {
            return "remove " + change.path() + (before.isFolder() ? "/" : "");
        }
        String heading = (before.exists() ? "change " : "create ") + change.path() + (after.isFolder() ? "/" : "");
        if (after.isLink()) {
            return heading + " -> " + after.content();
        }
        boolean newMode = before.kind() == after.kind() && before.mode() != after.mode();
        return newMode ? heading + " (mode " + Integer.toOctalString(after.mode()) + ")" : heading;
    }

    private String hunks(Change change, int room) {
        try {
            return Diff.between(textOf(change.before()), textOf(change.after()), room)
                    .hunks();
        } catch (IOException e) {
            return "\\ " + IoErrors.describe(e) + "\n";
        }
    }

    private long sizeOf(Version version) {
        return version.isFile() ? store.sizeOf(version.content()) : 0;
    }

    private String textOf(Version version) throws IOException {
        if (!version.isFile()) {
            return "";
        }
        return TextFile.of(store.get(version.content()))
                .orElseThrow(() -> new IOException("a binary file"))
                .text();
    }

    private static String oneLine(String text) {
        return text.replace("\n", "\\n");
    }
}
