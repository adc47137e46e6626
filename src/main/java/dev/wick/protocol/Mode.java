package dev.wick.protocol;

/** Which tool calls need the user's approval. */
public enum Mode {
    ASK("ask", "ask before changes, commands and paths outside the workspace"),
    AUTO_EDIT("auto-edit", "like ask, but edit files in the workspace freely"),
    ASK_ALL("ask-all", "ask before every tool call"),
    YOLO("yolo", "run everything without asking");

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
