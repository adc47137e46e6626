package dev.wick.worktree;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A filter, such as one that strips a notebook's outputs, keeps a part of a file from git. A {@link FileMove} must not lose that part. */
record FilteredFiles(Git git, Path stage) {
    /** Merges those parts into the files below {@code arriving}, or fails. {@code tree} is what git has of the present files. */
    void carryOver(List<Git.Change> changes, String tree, Path arriving) throws IOException {
        List<String> filtered = filteredAmong(changes.stream()
                .filter(change ->
                        change.kind() != 'A' && Files.isRegularFile(fileOf(change.path()), LinkOption.NOFOLLOW_LINKS))
                .map(Git.Change::path)
                .toList());
        if (filtered.isEmpty()) {
            return;
        }
        Path stored = stage.resolve("stored");
        git.writeAside(tree, filtered, stage.resolve("index"), stored);
        for (String name : filtered) {
            if (Files.mismatch(stored.resolve(name), fileOf(name)) < 0) {
                continue;
            }
            Path next = arriving.resolve(name);
            boolean isMerged = Files.isRegularFile(next, LinkOption.NOFOLLOW_LINKS)
                    && git.attempt(
                                    "",
                                    "merge-file",
                                    next.toString(),
                                    stored.resolve(name).toString(),
                                    fileOf(name).toString())
                            .succeeded();
            if (!isMerged) {
                throw new IoFailure(phrase(
                        "{0} holds more than git stores of it, and that part would be lost. Save a copy, and remove that part from the file.",
                        name));
            }
        }
    }

    private List<String> filteredAmong(List<String> names) throws IOException {
        Iterator<String> fields = List.of(git.feed(Git.nullEnded(names), "check-attr", "-z", "--stdin", "filter")
                        .split("\0", -1))
                .iterator();
        List<String> filtered = new ArrayList<>();
        for (String name = fields.next(); fields.hasNext(); name = fields.next()) {
            fields.next(); // the attribute's name
            if (!fields.next().matches("unspecified|unset")) {
                filtered.add(name);
            }
        }
        return filtered;
    }

    private Path fileOf(String name) {
        return git.folder().resolve(name);
    }
}
