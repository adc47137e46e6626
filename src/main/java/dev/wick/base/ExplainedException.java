package dev.wick.base;

/** A failure with words for a person. Its message is the English form of those words. */
public abstract class ExplainedException extends Exception {
    private static final long serialVersionUID = 1L;

    private final transient Phrase explanation;

    protected ExplainedException(Phrase explanation) {
        this.explanation = explanation;
    }

    public Phrase explanation() {
        return explanation;
    }

    @Override
    public String getMessage() {
        return explanation.english();
    }
}
