package dev.wick.undo;

import dev.wick.os.Diff;
import dev.wick.os.IoErrors;
import dev.wick.os.TextFile;
import dev.wick.protocol.FileDelta;
import dev.wick.protocol.Preview;
import java.io.IOException;
import java.util.List;

/** Writes changes to several files as one preview: a "#" line for each file, then its hunks. A "!" line is a warning. */
record ChangeList(ObjectStore store) {
    private static final int MAX_DIFFS = 200;

    Preview of(List<FileDelta> changes, List<String> notes) {
        StringBuilder text = new StringBuilder();
        notes.forEach(note -> text.append('!').append(oneLine(note)).append('\n'));
        int diffs = 0;
        for (FileDelta change : changes) {
            Version before = new Version(change.before());
            Version after = new Version(change.after());
            String verb =
                    after.equals(Version.NOTHING) ? "remove " : before.equals(Version.NOTHING) ? "create " : "change ";
            String mode = before.isFile() && after.isFile() && before.mode() != after.mode()
                    ? " (mode " + Integer.toOctalString(after.mode()) + ")"
                    : "";
            boolean folder = !before.isFile() && !after.isFile() && !before.isLink() && !after.isLink();
            text.append('#')
                    .append(oneLine(
                            verb + change.path() + (folder ? "/" : after.isLink() ? " -> " + after.content() : mode)))
                    .append('\n');
            text.append(folder || diffs++ >= MAX_DIFFS ? "" : hunks(before, after));
        }
        return new Preview(Preview.Kind.DIFF, text.toString());
    }

    private String hunks(Version before, Version after) {
        try {
            return Diff.between(textOf(before), textOf(after)).hunks();
        } catch (IOException e) {
            return "\\ " + IoErrors.describe(e) + "\n";
        }
    }

    private String textOf(Version version) throws IOException {
        return version.isFile()
                ? TextFile.of(store.get(version.content()))
                        .orElseThrow(() -> new IOException("a binary file"))
                        .text()
                : "";
    }

    private static String oneLine(String text) {
        return text.replace("\n", "\\n");
    }
}
