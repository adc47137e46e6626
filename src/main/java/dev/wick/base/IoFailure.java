package dev.wick.base;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An {@link IOException} with words for a person, which {@link IoErrors#describe} gives back. */
public class IoFailure extends IOException {
    private static final long serialVersionUID = 1L;

    private final transient Phrase explanation;

    public IoFailure(Phrase explanation) {
        this(explanation, null);
    }

    public IoFailure(Phrase explanation, @Nullable Throwable cause) {
        super(explanation.english(), cause);
        this.explanation = explanation;
    }

    Phrase explanation() {
        return explanation;
    }
}
