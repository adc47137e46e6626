package dev.wick.base;

import java.io.IOException;
import java.nio.file.Path;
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

    /** What is wrong with a file, after its name, as {@link IoErrors} shows the JDK's failures. */
    public static IoFailure about(Path file, Phrase reason) {
        return new IoFailure(Phrase.phrase("{0}: {1}", file, reason));
    }

    Phrase explanation() {
        return explanation;
    }
}
