package dev.wick.tool.file;

import dev.wick.base.Hashes;
import dev.wick.os.file.Diff;
import dev.wick.os.file.TextFile;
import dev.wick.tool.CallingAgent;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One file as a call is changing it, in memory. Nothing is written from here. */
final class FileDraft {
    private final Target target;
    private final boolean existed;
    private final String hashBefore;

    private final OptionalLong firstUnseenLine;
    private final List<String> notes = new ArrayList<>();

    /** Null while the content is binary. */
    private @Nullable TextFile file;
    /** What the diff starts from. A file that is moved takes this along. */
    private String textBefore;

    private byte[] bytes;
    private boolean exists;
    private int places;
    private Optional<Path> movedFrom = Optional.empty();

    FileDraft(Target target, CallingAgent caller) throws IOException {
        this.target = target;
        existed = Files.exists(target.path());
        exists = existed;
        bytes = existed ? TextFile.readBytes(target.path()) : new byte[0];
        hashBefore = Hashes.sha256(bytes);
        file = TextFile.of(bytes, caller.encodingOf(target.path(), target.workspace()))
                .orElse(null);
        textBefore = file == null ? "(binary content)\n" : file.text();
        firstUnseenLine = textBefore.isBlank()
                ? OptionalLong.empty()
                : caller.knowledge().firstUnseenLine(target.path().toString(), hashBefore);
    }

    Target target() {
        return target;
    }

    boolean exists() {
        return exists;
    }

    int size() {
        return bytes.length;
    }

    /** Empty if the file is new. */
    String text() throws ToolException {
        return file().text();
    }

    /** Adds a sentence to the result. */
    void note(String sentence) {
        if (!notes.contains(sentence)) {
            notes.add(sentence);
        }
    }

    /** The changes are in order and do not overlap. */
    void apply(Collection<TextFile.Change> changes) throws ToolException {
        bytes = encode(file(), changes);
        file = file().with(bytes);
        exists = true;
        places += changes.size();
    }

    /** Refuses to erase what the model has not seen. */
    void replaceWith(String content) throws ToolException {
        String text = text().contains("\n") ? content.replace("\r\n", "\n") : content;
        if (exists && firstUnseenLine.isPresent() && !text.equals(text())) {
            throw unseen(firstUnseenLine.getAsLong());
        }
        apply(List.of(new TextFile.Change(0, text().length(), text)));
    }

    void delete() throws ToolException, IOException {
        if (target.isLink()) {
            throw new ToolException(target.given() + " is a link. Remove or move it with a command.");
        }
        bytes = new byte[0];
        file = TextFile.of(bytes).orElseThrow();
        exists = false;
    }

    /** The other file gets these bytes, and this file's mode and attributes. */
    void moveTo(FileDraft other) throws ToolException, IOException {
        if (other.exists) {
            throw new ToolException(
                    other.target.name() + " exists, so nothing was moved there. Delete it first, in the same patch.");
        }
        other.bytes = bytes;
        other.file = file();
        other.exists = true;
        if (!other.existed) {
            other.textBefore = textBefore;
            textBefore = "";
        }
        other.movedFrom = existed ? Optional.of(target.path()) : movedFrom;
        delete();
    }

    /** {@code room} is how many bytes of the diff may be shown. */
    FileChange finish(int room) {
        Diff diff = Diff.between(textBefore, file == null ? textBefore : file.text(), room);
        return new FileChange(
                target,
                existed ? Optional.of(hashBefore) : Optional.empty(),
                exists ? Optional.of(bytes) : Optional.empty(),
                movedFrom,
                diff,
                places,
                firstUnseenLine.isEmpty() && movedFrom.isEmpty(),
                List.copyOf(notes));
    }

    private TextFile file() throws ToolException {
        if (file == null) {
            throw new ToolException(
                    target.name() + " is a binary file. Replace it with a command, if that is what you mean to do.");
        }
        return file;
    }

    private ToolException unseen(long line) {
        if (line > 1) {
            return new ToolException("You have read only a part of " + target.name()
                    + ", so it was not replaced. Read the rest with read_file from offset " + line
                    + ", or use edit_file. To see a long line whole, read it with limit 1.");
        }
        return new ToolException(
                target.name()
                        + " exists, and you have not read what it holds now, so it was not replaced. The user may have changed it. Read it with read_file, and keep what should stay. To see a long line whole, read it with limit 1.");
    }

    private byte[] encode(TextFile present, Collection<TextFile.Change> changes) throws ToolException {
        try {
            return present.apply(changes)
                    .orElseThrow(() ->
                            new ToolException(target.name() + " would be larger than " + (TextFile.MAX_BYTES >> 20)
                                    + " MB, so nothing was written. Change it with a command such as sed."));
        } catch (CharacterCodingException e) {
            if (present.isEscaped()) {
                throw new ToolException(
                        target.name()
                                + " is not UTF-8 and its encoding is unknown, so nothing was written. Only ASCII can be changed, and not right after a \\xNN. Read it with read_file and its encoding first, or ask the user which it is.");
            }
            CharsetEncoder encoder = present.charset().newEncoder();
            int lacking = changes.stream()
                    .flatMapToInt(change -> change.replacement().codePoints())
                    .filter(c -> !encoder.canEncode(Character.toString(c)))
                    .findFirst()
                    .orElse(0xFFFD);
            throw new ToolException(String.format(
                    Locale.ROOT,
                    "%s is stored as %s, which has no U+%04X, so nothing was written. Use another character or an escape, or ask the user whether to convert the file.",
                    target.name(),
                    present.charset(),
                    lacking));
        }
    }
}
