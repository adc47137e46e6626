package dev.wick.session;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.file.SafeFiles;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Codec;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Sessions;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes stored sessions from the two ends of their logs, and finds them in the folders of all workspaces. */
public record StoredSessions(Path root) {
    static final String SUFFIX = ".jsonl";

    private static final int TITLE_SEARCH_LINES = 50;
    private static final int TITLE_LENGTH = 100;
    private static final int TAIL_BYTES = 64 << 10;

    /** The {@code count} newest, and any others whose ids are {@code wanted}. Only their logs are opened. */
    public List<Sessions.Summary> recent(int count, Predicate<String> wanted) {
        List<File> logs = newestFirst(logs());
        return IntStream.range(0, logs.size())
                .filter(i -> i < count || wanted.test(idOf(logs.get(i))))
                .mapToObj(i -> summary(logs.get(i)))
                .toList();
    }

    /** The sessions whose ids start so. */
    public List<Sessions.Summary> starting(String id) {
        return logs().filter(log -> log.getName().startsWith(id))
                .limit(2)
                .map(StoredSessions::summary)
                .toList();
    }

    static String idOf(File log) {
        return log.getName().substring(0, log.getName().length() - SUFFIX.length());
    }

    static Stream<File> logsIn(File folder) {
        String[] names = folder.list();
        return Stream.of(names == null ? new String[0] : names)
                .filter(name -> name.endsWith(SUFFIX))
                .map(name -> new File(folder, name));
    }

    /** Each time is read once, since a log may grow while the list is sorted. */
    static List<File> newestFirst(Stream<File> logs) {
        record Dated(File file, long time) {}
        return logs.map(file -> new Dated(file, file.lastModified()))
                .sorted((a, b) -> Long.compare(b.time(), a.time()))
                .map(Dated::file)
                .toList();
    }

    static Sessions.Summary summary(File log) {
        String folder = "";
        Phrase title = phrase("(no message)");
        Optional<Sessions.TaskState> task = Optional.empty();
        try (LogLines lines = new LogLines(log.toPath())) {
            String line = lines.next();
            folder = line == null
                    ? ""
                    : Json.parseOrAbsent(line).get("workspace").text();
            for (int i = 0; line != null && i < TITLE_SEARCH_LINES; i++, line = lines.next()) {
                if (line.contains("task_set") && eventIn(line) instanceof Event.TaskSet set) {
                    task = Optional.of(new Sessions.TaskState(
                            set.name(), Path.of(set.tree().replace('\0', '?')), Phrase.NONE));
                } else if (line.contains("user_said") && eventIn(line) instanceof Event.UserSaid said) {
                    title = Phrase.plain(titleOf(said.text()));
                    break;
                }
            }
        } catch (IOException e) {
            title = phrase("(unreadable)");
        }
        String tail = tailOf(log);
        Sessions.Standing standing = last(tail, "turn_ended", "turn_started", Event.TurnEnded.class)
                .map(ended -> switch (ended.outcome()) {
                    case DONE -> Sessions.Standing.DONE;
                    case FAILED, LIMIT -> Sessions.Standing.FAILED;
                    case INTERRUPTED -> Sessions.Standing.INTERRUPTED;
                })
                .orElse(Sessions.Standing.INTERRUPTED);
        Optional<CheckResult> check = last(tail, "turn_checked", "files_changed", Event.TurnChecked.class)
                .map(Event.TurnChecked::result);
        return new Sessions.Summary(
                idOf(log),
                givenTitle(log.toPath()).orElse(title),
                Path.of(folder.replace('\0', '?')),
                log.lastModified(),
                standing,
                false,
                false,
                check,
                task);
    }

    /** A title has a file beside the log, because a list reads only the two ends of each log. */
    public static void setTitle(Path log, String title) throws IOException {
        SafeFiles.writePrivate(titleFile(log), Json.object("version", 1, "title", title) + "\n");
    }

    private static Optional<Phrase> givenTitle(Path log) {
        try {
            String title = titleFile(log).toFile().exists()
                    ? Json.parseOrAbsent(Files.readString(titleFile(log)))
                            .get("title")
                            .text()
                    : "";
            return title.isEmpty() ? Optional.empty() : Optional.of(Phrase.plain(title));
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    static Path titleFile(Path log) {
        return log.resolveSibling(idOf(log.toFile()) + ".title");
    }

    /** Empty if the log ends inside a turn. Nothing long is logged between turns, so only the end is read. */
    static Optional<Event.TurnEnded> lastEnding(File file) {
        return last(tailOf(file), "turn_ended", "turn_started", Event.TurnEnded.class);
    }

    /** The last event of a type, unless one of the type {@code spoiler} follows it. */
    private static <E extends Event> Optional<E> last(String tail, String type, String spoiler, Class<E> kind) {
        int at = tail.lastIndexOf("\"type\":\"" + type + "\"");
        if (at <= tail.lastIndexOf("\"type\":\"" + spoiler + "\"")) {
            return Optional.empty();
        }
        return Optional.ofNullable(eventIn(tail.substring(tail.lastIndexOf('\n', at) + 1, tail.indexOf('\n', at))))
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    static String tailOf(File file) {
        try (RandomAccessFile log = new RandomAccessFile(file, "r")) {
            byte[] tail = new byte[(int) Math.min(log.length(), TAIL_BYTES)];
            log.seek(log.length() - tail.length);
            log.readFully(tail);
            return new String(tail, StandardCharsets.UTF_8) + "\n";
        } catch (IOException unreadable) {
            return "";
        }
    }

    private Stream<File> logs() {
        File[] folders = root.toFile().listFiles();
        return Stream.of(folders == null ? new File[0] : folders).flatMap(StoredSessions::logsIn);
    }

    private static @Nullable Event eventIn(String line) {
        return Codec.readEntry(Json.parseOwn(line)).map(Entry::event).orElse(null);
    }

    private static String titleOf(String message) {
        int[] start = message.strip()
                .codePoints()
                .limit(TITLE_LENGTH)
                .map(c -> Character.isWhitespace(c) ? ' ' : c)
                .toArray();
        return new String(start, 0, start.length);
    }
}
