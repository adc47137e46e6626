package dev.wick.protocol;

import java.util.List;

/** A file that goes to the model with a user's message. */
public record Attachment(String name, String text, List<Image> images, List<FileSeen> seen) {
    public Attachment(String name, String text, List<Image> images) {
        this(name, text, images, List.of());
    }
}
