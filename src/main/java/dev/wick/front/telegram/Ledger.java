package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.config.ConfigException;
import dev.wick.config.SavedFile;
import dev.wick.os.Environment;
import dev.wick.os.file.LockFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** What one bot must remember across restarts. It is locked while open, so one wick on a machine has the bot. */
final class Ledger implements AutoCloseable {
    /** Only the last batch can be unconfirmed, and a batch holds at most 100. */
    private static final int REMEMBERED_UPDATES = 200;

    private final SavedFile file;
    private final LockFile lock;
    private volatile Json content;

    private Ledger(SavedFile file, LockFile lock, Json content) {
        this.file = file;
        this.lock = lock;
        this.content = content;
    }

    static Ledger open(Environment environment, String botId) throws ConfigException, IOException {
        Path folder = folder(environment);
        LockFile lock = LockFile.tryAcquire(folder.resolve(botId + ".lock"))
                .orElseThrow(
                        () -> new ConfigException(
                                phrase(
                                        "Another wick is using this Telegram bot. Stop it or switch its mirror off, or use another bot.")));
        try {
            SavedFile file = new SavedFile(folder.resolve(botId + ".json"));
            return new Ledger(file, lock, file.read());
        } catch (ConfigException e) {
            lock.close();
            throw e;
        }
    }

    /** The ids of the bots that some wick is running now. */
    static List<String> running(Environment environment) throws IOException {
        List<String> ids = new ArrayList<>();
        for (String name :
                Objects.requireNonNullElse(folder(environment).toFile().list(), new String[0])) {
            if (name.matches("\\d+\\.lock")) {
                LockFile.tryAcquire(folder(environment).resolve(name))
                        .ifPresentOrElse(LockFile::close, () -> ids.add(name.replace(".lock", "")));
            }
        }
        return ids;
    }

    private static Path folder(Environment environment) {
        return environment.stateFolder().resolve("telegram");
    }

    /** The messages that Telegram has been told are received, and whose files were still being fetched. */
    List<Incoming> pending() {
        return content.get("pending").items(Incoming::new);
    }

    void keepPending(List<Incoming> messages) throws ConfigException {
        save(Json.object(
                "pending",
                Stream.concat(pending().stream(), messages.stream())
                        .distinct()
                        .map(Incoming::update)
                        .toList()));
    }

    /** Ids are compared one by one, since they need not rise. */
    boolean hasHandled(long updateId) {
        return content.get("handled").items().contains(Json.of(updateId));
    }

    /** Puts the messages on disk as handled, and their sender as the last who wrote. */
    void handle(List<Incoming> messages) throws ConfigException {
        List<Json> ids = new ArrayList<>(content.get("handled").items());
        messages.forEach(message -> ids.add(Json.of(message.id())));
        save(Json.object(
                "handled",
                ids.subList(Math.max(0, ids.size() - REMEMBERED_UPDATES), ids.size()),
                "pending",
                content.get("pending").isPresent()
                        ? pending().stream()
                                .filter(other -> !ids.contains(Json.of(other.id())))
                                .map(Incoming::update)
                                .toList()
                        : null,
                "lastUser",
                messages.get(0).sender()));
    }

    /** 0 if there is none. */
    long lastUser() {
        return content.get("lastUser").asLong(0);
    }

    /** 0 if there is none. */
    long pairedUser() {
        return content.get("pairedUser").asLong(0);
    }

    void pair(long user) throws ConfigException {
        save(Json.object("pairedUser", user));
    }

    /** The code that Telegram last gave for the user's language, or "". */
    String languageOf(long user) {
        return content.get("languages").get(String.valueOf(user)).text();
    }

    void keepLanguage(long user, String code) throws ConfigException {
        save(Json.object("languages", Json.object(String.valueOf(user), code)));
    }

    /** Whether the last run may have ended with a question that the user has seen and not answered. */
    boolean hasOpenQuestion() {
        return content.get("openQuestion").asBoolean(false);
    }

    void keepOpenQuestion(boolean isOpen) {
        saveIfPossible("openQuestion", Json.of(isOpen), Json.of(hasOpenQuestion()));
    }

    /** The chat's own sessions that are in a turn, each as its "id" and "project". */
    List<Json> working() {
        return content.get("working").items();
    }

    synchronized void keepWorking(String id, String project, boolean isWorking) {
        Set<Json> all = new LinkedHashSet<>(working());
        Json session = Json.object("id", id, "project", project);
        if (isWorking) {
            all.add(session);
        } else {
            all.remove(session);
        }
        saveIfPossible("working", Json.of(List.copyOf(all)), Json.of(working()));
    }

    private void saveIfPossible(String name, Json value, Json old) {
        try {
            if (!value.equals(old)) {
                save(Json.object(name, value));
            }
        } catch (ConfigException e) {
            // Recording the user's next message fails in the same way, and that is reported.
        }
    }

    /** The session that the bot last drove, or "". */
    String session() {
        return content.get("session").text();
    }

    void keepSession(String id) throws ConfigException {
        save(Json.object("session", id));
    }

    @Override
    public void close() {
        lock.close();
    }

    private synchronized void save(Json changes) throws ConfigException {
        file.update(changes);
        content = content.overlaidBy(changes);
    }
}
