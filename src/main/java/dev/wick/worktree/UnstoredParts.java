package dev.wick.worktree;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.wick.base.IoFailure;
import dev.wick.os.file.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * git may not store all of a file: it can change the line endings, and a filter can strip a notebook's outputs. A {@link FileMove} must
 * not lose those parts.
 */
record UnstoredParts(Git git, Path stage) {
    /** Puts those parts into the files below {@code arriving}, or fails. {@code tree} is what git has of the present files. */
    void carryOver(List<Git.Change> changes, String tree, String arrivingTree, Path arriving) throws IOException {
        List<String> leaving = changes.stream()
                .filter(change -> change.kind() != 'A' && isFile(git.folder().resolve(change.path())))
                .map(Git.Change::path)
                .toList();
        Map<String, String> newNames = new HashMap<>();
        if (changes.stream().anyMatch(change -> change.kind() == 'D')) {
            git.changes(tree, arrivingTree, true).forEach(change -> newNames.put(change.from(), change.path()));
        }
        Path aside = stage.resolve("stored");
        git.writeAside(tree, leaving, stage.resolve("index"), aside);
        for (String name : leaving) {
            Path present = git.folder().resolve(name);
            Path stored = aside.resolve(name);
            if (Files.mismatch(stored, present) >= 0
                    && !carry(name, stored, arriving.resolve(newNames.getOrDefault(name, name)))) {
                throw new IoFailure(phrase(
                        "{0} holds more than git stores of it, and that part would be lost. Save a copy, and remove that part from the file.",
                        name));
            }
        }
    }

    /** A file gets git's line endings if its own are mixed, or if an attribute names them. */
    private boolean carry(String name, Path stored, Path next) throws IOException {
        Path present = git.folder().resolve(name);
        String text = bytesOf(present);
        String plain = withLineFeeds(text);
        if (!plain.equals(withLineFeeds(bytesOf(stored)))) {
            return !git.hasAttribute(name, "filter")
                    || (isFile(next)
                            && git.attempt("", "merge-file", next.toString(), stored.toString(), present.toString())
                                    .succeeded());
        }
        String ending = text.equals(plain) ? "\n" : "\r\n";
        if (isFile(next)
                && text.equals(plain.replace("\n", ending))
                && !bytesOf(next).contains("\0")
                && !git.hasAttribute(name, "eol")) {
            Files.writeString(next, withLineFeeds(bytesOf(next)).replace("\n", ending), ISO_8859_1);
        }
        return true;
    }

    private static String bytesOf(Path file) throws IOException {
        return new String(TextFile.readBytes(file), ISO_8859_1);
    }

    private static String withLineFeeds(String text) {
        return text.replace("\r\n", "\n");
    }

    private static boolean isFile(Path path) {
        return Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS);
    }
}
