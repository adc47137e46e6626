package dev.wick.base;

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

    public static String describe(IOException failure) {
        if (!(failure instanceof FileSystemException e)) {
            return Objects.requireNonNullElse(
                    failure.getMessage(), failure.getClass().getSimpleName());
        }
        return (e.getFile() == null ? "" : e.getFile() + ": ") + reason(e);
    }

    private static String reason(FileSystemException e) {
        if (e.getReason() != null) {
            return e.getReason();
        }
        if (e instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (e instanceof NotDirectoryException || e instanceof FileAlreadyExistsException) {
            return "not a folder";
        }
        return e.getClass().getSimpleName();
    }
}
