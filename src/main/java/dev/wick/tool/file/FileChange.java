package dev.wick.tool.file;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Hashes;
import dev.wick.base.Hunk;
import dev.wick.base.Phrase;
import dev.wick.os.file.Diff;
import dev.wick.os.file.TextFile;
import dev.wick.protocol.FileSeen;
import dev.wick.protocol.Preview;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A change to one file that is ready to be written. The diff is of exactly those bytes.
 *
 * @param hashBefore empty if the file is new
 * @param after empty if the file is deleted
 * @param movedFrom the file whose mode it gets
 * @param isKnown whether the model will know all of the new content
 */
record FileChange(
        Target target,
        Optional<String> hashBefore,
        Optional<byte[]> after,
        Optional<Path> movedFrom,
        Diff diff,
        int places,
        boolean isKnown,
        List<String> notes) {
    Preview.File preview(boolean withHeading) {
        Preview.Action action = hashBefore.isEmpty() ? Preview.Action.CREATE : Preview.Action.CHANGE;
        if (after.isEmpty()) {
            action = Preview.Action.REMOVE;
        }
        return new Preview.File(
                withHeading ? action : Preview.Action.EDIT,
                target.name(),
                origin(),
                diff.added(),
                diff.removed(),
                diff.hunks(),
                diff.hiddenLines(),
                Phrase.NONE);
    }

    boolean changesNothing() {
        return hashBefore.equals(after.map(Hashes::sha256));
    }

    /** Returns what the file holds, which must be what it held when the change was worked out. */
    Optional<byte[]> requireUnchanged() throws ToolException, IOException {
        target.requireUnmoved();
        Optional<byte[]> now =
                Files.exists(target.path()) ? Optional.of(TextFile.readBytes(target.path())) : Optional.empty();
        if (!now.map(Hashes::sha256).equals(hashBefore)) {
            throw new ToolException(
                    target.name()
                            + " changed after this call was prepared, so it was not written. Read it again, then redo the change.");
        }
        return now;
    }

    Optional<FileSeen> seen() {
        return isKnown
                ? after.map(bytes -> FileSeen.whole(target.path().toString(), Hashes.sha256(bytes)))
                : Optional.empty();
    }

    /** Tells the model what was done, with as many whole lines of the diff as fit in {@code room} characters. */
    String report(int room) {
        if (changesNothing()) {
            return target.name() + " already has this content.";
        }
        if (after.isEmpty()) {
            return "Deleted " + target.name() + ".";
        }
        StringBuilder report = new StringBuilder(hashBefore.isPresent() ? "Changed " : "Created ")
                .append(target.name())
                .append(origin().english())
                .append(places > 1 ? " in " + places + " places" : "")
                .append(" (+" + diff.added() + " -" + diff.removed() + " lines).");
        notes.forEach(note -> report.append(' ').append(note));
        if (room > 0
                && (hashBefore.isPresent() || movedFrom.isPresent())
                && !diff.hunks().isEmpty()) {
            String lines = Hunk.unified(diff.hunks());
            int end = lines.lastIndexOf('\n', room);
            report.append('\n').append(lines, 0, Math.max(0, end));
            if (end + 1 < lines.length() || diff.hiddenLines() > 0) {
                report.append("\n[The rest of the change is not shown.]");
            }
        }
        return report.toString();
    }

    private Phrase origin() {
        return movedFrom
                .map(path -> phrase(", moved from {0}", target.workspace().describe(path)))
                .orElse(Phrase.NONE);
    }
}
