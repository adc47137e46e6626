package dev.wick.base;

import static dev.wick.base.Phrase.phrase;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;

/** Puts I/O failures into words; the JDK's messages for the common ones are a bare path. */
public final class IoErrors {
    private IoErrors() {}

    public static Phrase describe(IOException failure) {
        if (failure instanceof IoFailure explained) {
            return explained.explanation();
        }
        if (!(failure instanceof FileSystemException e)) {
            return Phrase.plain(Objects.requireNonNullElse(
                    failure.getMessage(), failure.getClass().getSimpleName()));
        }
        return e.getFile() == null ? reason(e) : phrase("{0}: {1}", e.getFile(), reason(e));
    }

    private static Phrase reason(FileSystemException e) {
        if (e.getReason() != null) {
            return Phrase.plain(e.getReason());
        }
        if (e instanceof NoSuchFileException) {
            return phrase("no such file or folder");
        }
        if (e instanceof AccessDeniedException) {
            return phrase("permission denied");
        }
        if (e instanceof NotDirectoryException || e instanceof FileAlreadyExistsException) {
            return phrase("not a folder");
        }
        return Phrase.plain(e.getClass().getSimpleName());
    }
}
