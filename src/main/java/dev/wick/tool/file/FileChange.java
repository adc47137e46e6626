package dev.wick.tool.file;

import dev.wick.base.Hashes;
import dev.wick.os.file.Diff;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.TextFile;
import dev.wick.protocol.FileSeen;
import dev.wick.protocol.Preview;
import dev.wick.tool.CallingAgent;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetEncoder;
import java.nio.file.Files;
import java.util.Collection;
import java.util.Locale;
import java.util.OptionalLong;

/** Prepares a change to one file: the diff that the user sees is of exactly the bytes that will be written. */
final class FileChange {
    interface Plan {
        /**
         * Works out a file's changes from its present content, which is empty if the file is new.
         *
         * @param firstUnseenLine empty if the model knows all of that content
         */
        Collection<TextFile.Change> changes(TextFile file, OptionalLong firstUnseenLine) throws ToolException;
    }

    private FileChange() {}

    static Prepared prepare(Target target, CallingAgent caller, Plan plan) throws ToolException, IOException {
        try {
            synchronized (TextFile.lockFor(target.path())) {
                return preview(target, caller, plan);
            }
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

    private static Prepared preview(Target target, CallingAgent caller, Plan plan) throws ToolException, IOException {
        boolean exists = Files.exists(target.path());
        byte[] before = exists ? TextFile.readBytes(target.path()) : new byte[0];
        String hashBefore = Hashes.sha256(before);
        TextFile file = TextFile.of(before)
                .orElseThrow(() -> new ToolException(target.name()
                        + " is a binary file. Replace it with a command, if that is what you mean to do."));
        OptionalLong firstUnseenLine = file.text().isBlank()
                ? OptionalLong.empty()
                : caller.knowledge().firstUnseenLine(target.path().toString(), hashBefore);
        Collection<TextFile.Change> changes = plan.changes(file, firstUnseenLine);
        byte[] after = encode(target, file, changes);
        Diff diff = Diff.between(file.text(), file.textOf(after));
        Output success = report(target, exists, changes.size(), diff);
        Preview preview = Preview.Diff.of(new Preview.File(
                Preview.Action.EDIT,
                target.name(),
                "",
                diff.added(),
                diff.removed(),
                diff.hunks(),
                diff.hiddenLines(),
                ""));
        return new Prepared(target.name(), target.writing(), preview, context -> {
            String hashAfter = Hashes.sha256(after);
            Output output = success;
            synchronized (FileChange.class) { // or two sub-agents could both find the file unchanged
                requireUnchanged(target, exists, hashBefore);
                if (exists && hashAfter.equals(hashBefore)) {
                    output = Output.done(target.name() + " already has this content.", "unchanged");
                } else {
                    SafeFiles.write(target.path(), after);
                }
            }
            return firstUnseenLine.isEmpty()
                    ? output.showing(FileSeen.whole(target.path().toString(), hashAfter))
                    : output;
        });
    }

    private static void requireUnchanged(Target target, boolean existed, String hash)
            throws ToolException, IOException {
        target.requireUnmoved();
        if (Files.exists(target.path()) != existed
                || (existed && !hash.equals(Hashes.sha256(TextFile.readBytes(target.path()))))) {
            throw new ToolException(
                    target.name()
                            + " changed after this call was prepared, so it was not written. Read it again, then redo the change.");
        }
    }

    private static Output report(Target target, boolean existed, int changes, Diff diff) {
        String counts = "+" + diff.added() + " -" + diff.removed();
        String places = changes > 1 ? " in " + changes + " places" : "";
        return Output.done(
                (existed ? "Changed " : "Created ") + target.name() + places + " (" + counts + " lines).", counts);
    }

    private static byte[] encode(Target target, TextFile file, Collection<TextFile.Change> changes)
            throws ToolException {
        try {
            return file.apply(changes)
                    .orElseThrow(() ->
                            new ToolException(target.name() + " would be larger than " + (TextFile.MAX_BYTES >> 20)
                                    + " MB, so nothing was written. Change it with a command such as sed."));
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
