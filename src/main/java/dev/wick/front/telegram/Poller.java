package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.front.chat.Outage;
import dev.wick.front.chat.Time;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fetches updates by long polling, through outages. An update is confirmed only by the poll after its batch is handled. */
final class Poller {
    private static final int POLL_SECONDS = 50;
    private static final int MAX_CONFLICTS = 4;
    private static final Duration CONFLICT_PAUSE = Duration.ofSeconds(5);

    /** Two pollers evict each other in turns, with successes between, so only this much peace clears the count. */
    private static final Duration CONFLICT_MEMORY = Duration.ofMinutes(5);

    /** A server that does not hold a poll open would otherwise be polled flat out. */
    private static final Duration IDLE_PAUSE = Duration.ofMillis(250);

    /** The parts of an album or of a long text come one by one. */
    private static final Duration PART_PAUSE = Duration.ofSeconds(2);

    private final BotApi api;
    private final Time time;
    private final Outage outage;
    private @Nullable Long offset;
    private int conflicts;
    private long lastConflict;

    Poller(BotApi api, Time time, Consumer<Phrase> report) {
        this.time = time;
        this.api = api;
        this.outage = new Outage("telegram", report);
    }

    /** Waits until Telegram has accepted the token, and returns the bot's user name. */
    String connect(Cancellation cancellation) throws ConfigException {
        return persistently("getMe", Json.object(), cancellation)
                .get("username")
                .text();
    }

    /** The next updates, in order; there may be none. */
    List<TelegramUpdate> next(Cancellation cancellation) throws ConfigException {
        List<TelegramUpdate> batch = fetch(POLL_SECONDS, cancellation);
        if (batch.isEmpty()) {
            offset = null; // all is confirmed, and after a quiet week the next id may be a lower one
            time.sleep(IDLE_PAUSE, cancellation);
            return batch;
        }
        int known = 0;
        while (batch.size() > known && batch.get(batch.size() - 1).mayGoOn() && time.sleep(PART_PAUSE, cancellation)) {
            known = batch.size();
            batch = Stream.concat(batch.stream(), fetch(0, cancellation).stream())
                    .distinct()
                    .toList();
        }
        offset = batch.get(batch.size() - 1).id() + 1;
        return batch;
    }

    private List<TelegramUpdate> fetch(int seconds, Cancellation cancellation) throws ConfigException {
        Json arguments = Json.object(
                "offset", offset, "timeout", seconds, "allowed_updates", List.of("message", "callback_query"));
        return persistently("getUpdates", arguments, cancellation).items(TelegramUpdate::new);
    }

    /** Returns absent if cancelled, and throws if waiting will not help. */
    private Json persistently(String method, Json arguments, Cancellation cancellation) throws ConfigException {

        for (int count = 1; !cancellation.isCancelled(); count++) {
            try {
                Json result = api.call(method, arguments, cancellation);
                outage.end();
                return result;
            } catch (ApiFailure e) {
                if (e.code() == 401 || e.code() == 404) {
                    throw new ConfigException(phrase(
                            "Telegram does not accept the bot token ({0}). Copy it again from @BotFather.",
                            e.explanation()));
                }
                if (e.code() != 409 && e.code() != 429 && !cancellation.isCancelled()) {
                    outage.begin(api.host(), e);
                }
                time.sleep(e.code() == 409 ? pauseAfterConflict(e) : e.pause(count), cancellation);
            }
        }
        return Json.ABSENT;
    }

    private Duration pauseAfterConflict(ApiFailure conflict) throws ConfigException {
        if (conflict.says("webhook")) {
            throw new ConfigException(
                    phrase(
                            "This bot has a webhook, so Telegram does not let wick poll it. Remove the webhook with deleteWebhook, or use another bot."));
        }
        long now = time.now();
        conflicts = now - lastConflict > CONFLICT_MEMORY.toMillis() ? 1 : conflicts + 1;
        lastConflict = now;
        if (conflicts == MAX_CONFLICTS) {
            throw new ConfigException(
                    phrase(
                            "Another program keeps polling this Telegram bot, and only one can. Stop it, or give wick a bot of its own."));
        }
        return CONFLICT_PAUSE.multipliedBy(conflicts);
    }
}
