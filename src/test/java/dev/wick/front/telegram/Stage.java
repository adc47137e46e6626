package dev.wick.front.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import dev.wick.front.chat.ChatBot;
import dev.wick.front.chat.ChatSettings;
import dev.wick.front.chat.Time;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import dev.wick.testing.BotServer;
import dev.wick.testing.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** A bot between the strict Bot API and a staged session. Its pauses are recorded, and take no real time. */
final class Stage implements AutoCloseable, Time, Sessions {
    static final Duration APPROVAL_TIME = Duration.ofSeconds(77);

    final Scratch scratch = new Scratch();
    final BotServer telegram = new BotServer();
    final List<String> reports = new CopyOnWriteArrayList<>();
    final List<Duration> pauses = new CopyOnWriteArrayList<>();
    final CompletableFuture<Void> mirrorStopped = new CompletableFuture<>();
    volatile StagedSession session = new StagedSession(scratch);
    List<Long> users = List.of(BotServer.OWNER);
    String token = BotServer.TOKEN;
    Duration approvalTime = APPROVAL_TIME;
    List<Path> folders = List.of();
    String transcribe = "";
    Catalogue terminalLanguage = Catalogue.ENGLISH;
    boolean isLanguageSet;

    /** Until this is set, the time for an answer never runs out. */
    volatile boolean patienceIsOver;

    volatile long clockAheadMillis;

    /** Why the bot gave up, or "" if it was closed. */
    CompletableFuture<String> ending;

    private ChatBot bot;

    void serve() throws ConfigException, IOException {
        ChatBot started = new ChatBot(setup(text -> reports.add(text.english())), Optional.of(this));
        CompletableFuture<String> ended = new CompletableFuture<>();
        StagedSession first = session;
        bot = started;
        ending = ended;
        Threads.start("bot", () -> {
            try {
                started.run(first, scratch.work);
                ended.complete("");
            } catch (ConfigException e) {
                ended.complete(e.getMessage());
            }
        });
    }

    void mirror() throws ConfigException, IOException {
        bot = ChatBot.mirroring(
                setup(text -> ChatBot.notify(session, Telegram.NAME, Event.Noticed.Level.INFO, text)),
                session,
                () -> mirrorStopped.complete(null));
    }

    void stop() {
        bot.close();
    }

    /** Only what is on disk carries over. */
    void restart() throws ConfigException, IOException {
        stop();
        session = new StagedSession(scratch);
        serve();
    }

    /** Delivers a message from the owner, and waits until it has been handled. */
    void say(String text) {
        deliver(telegram.message(BotServer.OWNER, "text", text));
    }

    /** All in one batch. */
    void deliver(Json... updates) {
        synchronized (telegram) {
            Stream.of(updates).forEach(telegram::deliver);
        }
        telegram.awaitConfirmation();
    }

    void press(long user, String data) {
        telegram.press(user, data);
        telegram.awaitConfirmation();
    }

    /** The pauses between retries, in seconds. The others are no whole seconds, or last one at most. */
    List<Long> backOffs() {
        return pauses.stream()
                .filter(pause -> pause.toMillis() > 1500)
                .map(Duration::toSeconds)
                .toList();
    }

    @Override
    public long now() {
        return System.currentTimeMillis() + clockAheadMillis;
    }

    @Override
    public boolean sleep(Duration length, Cancellation cancellation) {
        pauses.add(length);
        while (cancellation.sleep(Duration.ofMillis(2))) {
            if (patienceIsOver || !length.equals(APPROVAL_TIME)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void join(Thread thread, long millis) throws InterruptedException {
        thread.join();
    }

    @Override
    public List<Summary> list() {
        return List.of();
    }

    @Override
    public List<Summary> everywhere() {
        return List.of();
    }

    @Override
    public Optional<Path> folderOf(String id) {
        return Optional.empty();
    }

    @Override
    public Sessions in(Path folder) {
        return this;
    }

    @Override
    public Port create() {
        session = new StagedSession(scratch);
        return session;
    }

    @Override
    public Port resume(String id, boolean overrides) throws Unavailable {
        throw new Unavailable(Phrase.plain("A staged session is not stored."));
    }

    @Override
    public Port fork(String id) throws Unavailable {
        return resume(id, false);
    }

    @Override
    public void close() {
        if (bot != null) {
            bot.close();
        }
        session.close();
        telegram.close();
        scratch.close();
        assertThat(telegram.violations()).isEmpty();
    }

    private ChatBot.Setup setup(Consumer<Phrase> report) throws IOException {
        Telegram transport =
                new Telegram(new BotApi(token, HttpUrl.get(telegram.url()), scratch.environment()), this, report);
        ChatSettings settings = new ChatSettings(
                "telegram", users, approvalTime, false, folders, transcribe, terminalLanguage, isLanguageSet);
        return new ChatBot.Setup(transport, settings, scratch.environment(), scratch.work, this, report);
    }

    @Override
    public Port create(Kept kept) {
        return create();
    }

    @Override
    public Port createTask(Kept kept, String text) {
        throw new UnsupportedOperationException();
    }
}
