package dev.wick.tool;

import dev.wick.os.Diff;
import dev.wick.os.SafeFiles;
import dev.wick.os.TextFile;
import dev.wick.protocol.Preview;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetEncoder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Prepares a change to one file: the diff that the user sees is of exactly the bytes that will be written. */
final class FileChange {
    /** Works out a file's changes from its present content, which is empty if the file is new. */
    interface Plan {
        List<TextFile.Change> changes(TextFile file, boolean exists) throws ToolException;
    }

    private FileChange() {}

    static Prepared prepare(Target target, Plan plan) throws ToolException, IOException {
        try {
            return preview(target, plan);
        } catch (ToolException | IOException e) {
            // The error may quote the file, so it waits until the call has been judged. Inside the workspace that is as
            // a read.
            return new Prepared(
                    target.name(),
                    target.isOutside() ? target.writing() : target.reading(),
                    Preview.text(target.name() + "\nThis change will fail: " + e.getMessage()),
                    context -> {
                        throw e;
                    });
        }
    }

    private static Prepared preview(Target target, Plan plan) throws ToolException, IOException {
        boolean exists = Files.exists(target.path());
        byte[] before = exists ? TextFile.readBytes(target.path()) : new byte[0];
        TextFile file = TextFile.of(before)
                .orElseThrow(() -> new ToolException(target.name()
                        + " is a binary file. Replace it with a command, if that is what you mean to do."));
        List<TextFile.Change> changes = plan.changes(file, exists);
        byte[] after = encode(target, file, changes);
        Diff diff = Diff.between(file.text(), file.textOf(after));
        return new Prepared(target.name(), target.writing(), new Preview(Preview.Kind.DIFF, diff.hunks()), context -> {
            synchronized (FileChange.class) { // or two sub-agents could both find the file unchanged
                target.requireUnmoved();
                if (Files.exists(target.path()) != exists
                        || (exists && !Arrays.equals(before, TextFile.readBytes(target.path())))) {
                    throw new ToolException(
                            target.name()
                                    + " changed after this call was prepared, so it was not written. Read it again, then redo the change.");
                }
                if (exists && Arrays.equals(before, after)) {
                    return Output.done(target.name() + " already has this content.", "unchanged");
                }
                SafeFiles.write(target.path(), after);
            }
            String counts = "+" + diff.added() + " -" + diff.removed();
            String places = changes.size() > 1 ? " in " + changes.size() + " places" : "";
            return Output.done(
                    (exists ? "Changed " : "Created ") + target.name() + places + " (" + counts + " lines).", counts);
        });
    }

    private static byte[] encode(Target target, TextFile file, List<TextFile.Change> changes) throws ToolException {
        try {
            return file.apply(changes);
        } catch (CharacterCodingException e) {
            CharsetEncoder encoder = file.charset().newEncoder();
            int lacking = changes.stream()
                    .flatMapToInt(change -> change.replacement().codePoints())
                    .filter(c -> !encoder.canEncode(Character.toString(c)))
                    .findFirst()
                    .orElse(0xFFFD);
            throw new ToolException(String.format(
                    Locale.ROOT,
                    "%s is stored as %s, which has no U+%04X, so nothing was written. Use another character or an escape, or ask the user whether to convert the file.",
                    target.name(),
                    file.charset(),
                    lacking));
        }
    }
}
