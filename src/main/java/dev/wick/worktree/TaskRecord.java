package dev.wick.worktree;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;

import dev.wick.base.IoFailure;
import dev.wick.base.Json;
import dev.wick.os.Environment;
import dev.wick.os.file.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What wick stores about one task. It lies in wick's own folder, where no command of the model's can write. */
public record TaskRecord(Path file, Json fields) {
    private static final int VERSION = 1;
    private static final String SUFFIX = ".json";

    /** Its fields are absent if there is no such task. */
    static TaskRecord of(Environment environment, Path tree) throws IOException {
        return read(rootIn(environment)
                .resolve(requireNonNull(tree.getParent()).getFileName() + "/" + tree.getFileName() + SUFFIX));
    }

    /** For a list, in which one damaged record must not hide the rest. */
    public static Optional<TaskRecord> find(Environment environment, Path tree) {
        try {
            return Optional.of(of(environment, tree)).filter(TaskRecord::exists);
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    /** Of every repository. */
    public static List<TaskRecord> all(Environment environment) throws IOException {
        List<TaskRecord> all = new ArrayList<>();
        Path root = rootIn(environment);
        try (Stream<Path> files = Files.isDirectory(root) ? Files.walk(root, 2) : Stream.empty()) {
            for (Path file : files.filter(each -> each.toString().endsWith(SUFFIX))
                    .sorted()
                    .toList()) {
                all.add(read(file));
            }
        }
        return all;
    }

    static Path rootIn(Environment environment) {
        return environment.stateFolder().resolve("tasks");
    }

    private static TaskRecord read(Path file) throws IOException {
        if (!Files.exists(file)) {
            return new TaskRecord(file, Json.ABSENT);
        }
        Json fields = Json.parseOrAbsent(Files.readString(file));
        if (fields.get("version").asLong(0) != VERSION) {
            throw new IoFailure(phrase(
                    "{0} is damaged, or was written by a newer wick. Upgrade wick, or move the file away.", file));
        }
        return new TaskRecord(file, fields);
    }

    TaskRecord saveWith(@Nullable Object... namesAndValues) throws IOException {
        TaskRecord changed =
                new TaskRecord(file, fields.with("version", VERSION).with(namesAndValues));
        SafeFiles.writePrivate(file, changed.fields + "\n");
        return changed;
    }

    public String name() {
        return String.valueOf(tree().getFileName());
    }

    public Path checkout() {
        return Path.of(fields.get("checkout").text());
    }

    public Path tree() {
        return Path.of(fields.get("tree").text());
    }

    /** Whether its tree is whole. One that is being made or removed has no git folder here. */
    public boolean isOpen() {
        return fields.get("git").isPresent() && Files.isDirectory(tree());
    }

    /** Whether it has a landing that can be taken back. */
    public boolean isLanded() {
        return !isOpen() && landing().isPresent();
    }

    /** As counted at the end of its last turn. */
    public int added() {
        return (int) fields.get("added").asLong(0);
    }

    public int removed() {
        return (int) fields.get("removed").asLong(0);
    }

    boolean exists() {
        return fields.isPresent();
    }

    Path gitFolder() {
        return Path.of(fields.get("git").text());
    }

    /** The commit that holds the checkout's files as the task last got them. */
    String base() {
        return fields.get("base").text();
    }

    String title() {
        return fields.get("title").text(name());
    }

    /** The messages of its own commits from before its tree was brought up to date. */
    String messages() {
        return fields.get("messages").text();
    }

    /** When its set-up ended, in epoch milliseconds; 0 before that. */
    long readyAt() {
        return fields.get("ready").asLong(0);
    }

    /** The files that got conflict markers. */
    List<String> conflicts() {
        return fields.get("conflicts").items(Json::text);
    }

    /** The tree of its files just after the checkout's changes were merged in, or "". */
    String asMerged() {
        return fields.get("asMerged").text();
    }

    SetUpChanges setUp() {
        return new SetUpChanges(fields.get("setUp"));
    }

    /** The tree of its work when its check last passed, or "". */
    String checked() {
        return fields.get("checked").text();
    }

    /** The files in builds' folders that a file tool has written. */
    List<String> written() {
        return fields.get("written").items(Json::text);
    }

    Json landing() {
        return fields.get("landing");
    }
}
