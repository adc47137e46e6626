package dev.wick.tool;

import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.FileSeen;
import dev.wick.protocol.Image;
import java.util.List;

/**
 * What a call produced: {@code text} and {@code images} for the model, and a few words for the tool log.
 *
 * @param footer the end of {@code text}, if that tells how a command ended, or else ""
 */
public record Output(Status status, String text, List<Image> images, String brief, List<FileSeen> seen, String footer) {
    /** The most text that one result may hold, however large the model's window. */
    public static final int MAX_BYTES = 50_000;

    public Output(Status status, String text, List<Image> images, String brief) {
        this(status, text, images, brief, List.of(), "");
    }

    public Output withText(String changed) {
        return new Output(status, changed, images, brief, seen, footer);
    }

    public Output withFooter(String added) {
        return new Output(status, text + added, images, brief, seen, added);
    }

    /** Notes that the model now knows this part of a file. */
    public Output showing(FileSeen file) {
        return new Output(status, text, images, brief, List.of(file), footer);
    }

    public static Output done(String text, String brief) {
        return new Output(Status.DONE, text, List.of(), brief);
    }

    /** "1 line", "2 lines". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
