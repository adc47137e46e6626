package dev.wick.protocol;

/** Which tool calls need the user's approval. */
public enum Mode {
    ASK("ask", "ask before changes, the network and paths outside the workspace"),
    ACCEPT_EDITS("accept-edits", "as ask, but edit the workspace freely"),
    AUTO_EDIT("auto-edit", "edit the workspace freely, but ask before every command"),
    ASK_ALL("ask-all", "ask before every tool call"),
    YOLO("yolo", "ask only before what is dangerous");

    private final String label;
    private final String meaning;

    Mode(String label, String meaning) {
        this.label = label;
        this.meaning = meaning;
    }

    public String label() {
        return label;
    }

    public String meaning() {
        return meaning;
    }
}
