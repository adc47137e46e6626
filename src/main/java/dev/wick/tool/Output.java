package dev.wick.tool;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Phrase;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.FileSeen;
import dev.wick.protocol.Image;
import java.util.Collection;
import java.util.List;

/**
 * What a call produced: {@code text} and {@code images} for the model, and a few words for the tool log.
 *
 * @param footer the end of {@code text}, if that tells how a command ended, or else ""
 * @param uncut the longer output that the tool has cut down to {@code text}, for the runner to keep; or ""
 */
public record Output(
        Status status,
        String text,
        List<Image> images,
        Phrase brief,
        List<FileSeen> seen,
        String footer,
        String uncut) {
    /** The most text that one result may hold, however large the model's window. */
    public static final int MAX_BYTES = 50_000;

    public Output(Status status, String text, List<Image> images, Phrase brief) {
        this(status, text, images, brief, List.of(), "", "");
    }

    public Output withText(String changed) {
        return new Output(status, changed, images, brief, seen, footer, uncut);
    }

    public Output withFooter(String added) {
        return new Output(status, text + added, images, brief, seen, added, uncut);
    }

    public Output failing(String note, Phrase why) {
        return new Output(Status.FAILED, text + note, images, why, seen, footer, uncut);
    }

    /** Notes that the model now knows this part of a file. */
    public Output showing(FileSeen file) {
        return showing(List.of(file));
    }

    public Output showing(List<FileSeen> files) {
        return new Output(status, text, images, brief, files, footer, uncut);
    }

    public Output cutFrom(String whole) {
        return new Output(status, text, images, brief, seen, footer, whole);
    }

    public static Output done(String text, Phrase brief) {
        return new Output(Status.DONE, text, List.of(), brief);
    }

    /** What follows the result of a search that passed over these files; "" if there were none. */
    public static String noteOnSecrets(Collection<String> names) {
        if (names.isEmpty()) {
            return "";
        }
        return "\n[Not searched, because they may hold secrets: " + HeadAndTail.cut(String.join(", ", names), 300)
                + ". Reading one asks the user.]";
    }

    /** The usual brief. */
    public static Phrase lines(long number) {
        return Phrase.count(number, "{0} line", "{0} lines");
    }

    /** "1 line" or "2 lines", for the model. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
