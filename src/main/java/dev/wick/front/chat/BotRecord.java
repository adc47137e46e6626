package dev.wick.front.chat;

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
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** What one bot must remember across restarts. It is locked while open, so one wick on a machine has the bot. */
final class BotRecord implements AutoCloseable {
    /** Only the last batch can be unconfirmed, and a batch holds at most 100. */
    private static final int REMEMBERED_UPDATES = 200;

    private static final int MAX_QUESTION_NUMBER = 999;

    private final SavedFile file;
    private final LockFile lock;
    private final ChatTransport transport;
    private Json content;
    private int lastQuestion;

    private BotRecord(ChatTransport transport, SavedFile file, LockFile lock, Json content) {
        this.transport = transport;
        this.file = file;
        this.lock = lock;
        this.content = content;
        this.lastQuestion = (int) content.get("lastQuestion").asLong(0);
    }

    static BotRecord open(Environment environment, ChatTransport transport) throws ConfigException, IOException {
        Path folder = folder(environment, transport.name());
        LockFile lock = LockFile.tryAcquire(folder.resolve(transport.account() + ".lock"))
                .orElseThrow(() -> new ConfigException(phrase(
                        "Another wick is using this {0} bot. Stop it or switch its mirror off, or use another bot.",
                        transport.name())));
        try {
            SavedFile file = new SavedFile(folder.resolve(transport.account() + ".json"));
            return new BotRecord(transport, file, lock, file.read());
        } catch (ConfigException e) {
            lock.close();
            throw e;
        }
    }

    /** The ids of the bots that some wick is running now. */
    static List<String> running(Environment environment, String app) throws IOException {
        List<String> ids = new ArrayList<>();
        for (String name :
                Objects.requireNonNullElse(folder(environment, app).toFile().list(), new String[0])) {
            if (name.matches("[\\w-]+\\.lock")) {
                LockFile.tryAcquire(folder(environment, app).resolve(name))
                        .ifPresentOrElse(LockFile::close, () -> ids.add(name.replace(".lock", "")));
            }
        }
        return ids;
    }

    /** Where the bots of {@code app} keep their state. */
    static Path folder(Environment environment, String app) {
        return environment.stateFolder().resolve(app.toLowerCase(Locale.ROOT));
    }

    /** The messages that the app has been told are received, and whose files were still being fetched. */
    List<Incoming> pending() {
        return transport.restore(content.get("pending").items());
    }

    void keepPending(List<Incoming> messages) throws ConfigException {
        save(Json.object(
                "pending",
                Stream.concat(pending().stream(), messages.stream())
                        .distinct()
                        .map(Incoming::stored)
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
                                .map(Incoming::stored)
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

    /** The code that the app last gave for the user's language, or "". */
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

    /** The numbers go on after a restart, since the old questions stay in the chat. */
    int nextQuestionNumber() {
        lastQuestion = lastQuestion % MAX_QUESTION_NUMBER + 1;
        saveIfPossible("lastQuestion", Json.of(lastQuestion), Json.ABSENT);
        return lastQuestion;
    }

    /** The chat's own sessions that are in a turn, each as its "id" and "project". */
    List<Json> working() {
        return content.get("working").items();
    }

    void keepWorking(String id, String project, boolean isWorking) {
        Set<Json> all = new LinkedHashSet<>(working());
        Json session = Json.object("id", id, "project", project);
        if (isWorking) {
            all.add(session);
        } else {
            all.remove(session);
        }
        saveIfPossible("working", Json.of(List.copyOf(all)), Json.of(working()));
    }

    /** Whether the chat has already been told of this interrupted turn. From now on it has. */
    boolean hasToldOf(String turn) {
        Json last = content.get("interrupted");
        saveIfPossible("interrupted", Json.of(turn), last);
        return last.text().equals(turn);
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

    private void save(Json changes) throws ConfigException {
        file.update(changes);
        content = content.overlaidBy(changes);
    }
}
