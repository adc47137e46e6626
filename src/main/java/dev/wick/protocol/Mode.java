package dev.wick.protocol;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;

/** Which tool calls need the user's approval. */
public enum Mode {
    ASK("ask"),
    ACCEPT_EDITS("accept-edits"),
    AUTO_EDIT("auto-edit"),
    ASK_ALL("ask-all"),
    YOLO("yolo");

    private final String label;

    Mode(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public Phrase meaning() {
        return switch (this) {
            case ASK -> phrase("ask before changes, the network and paths outside the workspace");
            case ACCEPT_EDITS -> phrase("like ask, but edit the workspace freely");
            case AUTO_EDIT -> phrase("edit the workspace freely, but ask before every command");
            case ASK_ALL -> phrase("ask before every tool call");
            case YOLO -> phrase("ask only before what is dangerous");
        };
    }
}
