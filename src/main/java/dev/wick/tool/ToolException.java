package dev.wick.tool;

/** A call that cannot be carried out. The message goes to the model, and tells it how to correct the call. */
public final class ToolException extends Exception {
    private static final long serialVersionUID = 1L;

    public ToolException(String message) {
        super(message);
    }
}
