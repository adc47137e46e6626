package dev.wick.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okio.Buffer;

/** A Bot API on loopback that keeps Telegram's rules on offsets, lengths and markup, and fails on request. */
public final class BotServer implements AutoCloseable {
    public static final String TOKEN = "4242:test-SECRET_of_the_bot";
    public static final long OWNER = 1001;
    public static final long STRANGER = 2002;

    /** A message of the bot's, as it stands. {@code buttons} maps labels to their data. */
    public record Sent(long id, long chat, String text, String html, Map<String, String> buttons) {
        /** The text below the label that names its session. */
        public String body() {
            return text.replaceFirst("\\A📁 .*\n", "");
        }
    }

    private record Trouble(String method, Predicate<Json> when, MockResponse response) {}

    private final MockWebServer server = new MockWebServer();
    private final List<Json> unconfirmed = new ArrayList<>();
    private final Map<Long, Sent> messages = new TreeMap<>();
    private final Map<String, byte[]> files = new HashMap<>();
    private final List<Trouble> troubles = new ArrayList<>();
    private final List<Json> calls = new ArrayList<>();
    private final List<String> violations = new ArrayList<>();
    private long nextUpdate = 500;
    private long nextMessage = 1;
    private long polls;
    private boolean closed;

    public BotServer() {
        this(null);
    }

    /** Speaks HTTPS if {@code tls} is not null. */
    public BotServer(SSLSocketFactory tls) {
        if (tls != null) {
            server.useHttps(tls);
        }
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) throws InterruptedException {
                return answer(
                        request.getUrl().encodedPath(),
                        request.getBody() == null ? "" : request.getBody().utf8());
            }
        });
        try {
            server.start(InetAddress.getByAddress("127.0.0.1", new byte[] {127, 0, 0, 1}), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static MockResponse error(int code, String description, Object... more) {
        return new MockResponse.Builder()
                .code(code)
                .body(Json.object("ok", false, "error_code", code, "description", description)
                        .with(more)
                        .toString())
                .build();
    }

    public String url() {
        return server.url("/").scheme() + "://127.0.0.1:" + server.getPort();
    }

    /** The owner writes. */
    public Json say(String text) {
        return deliver(message(OWNER, "text", text));
    }

    /** An update with a message that is written now, in a private chat. It reaches the bot once it is delivered. */
    public synchronized Json message(long user, Object... fields) {
        Json message = Json.object(
                "message_id",
                nextMessage++,
                "from",
                Json.object("id", user),
                "chat",
                Json.object("id", user, "type", "private"),
                "date",
                System.currentTimeMillis() / 1000);
        return Json.object("update_id", nextUpdate++, "message", message.with(fields));
    }

    public synchronized Json deliver(Json update) {
        unconfirmed.add(update);
        notifyAll();
        return update;
    }

    public synchronized void press(long user, String data) {
        deliver(Json.object(
                "update_id",
                nextUpdate++,
                "callback_query",
                Json.object("id", "press" + nextUpdate, "from", Json.object("id", user), "data", data)));
    }

    public synchronized void store(String fileId, byte[] content) {
        files.put(fileId, content);
    }

    public synchronized void delete(Sent message) {
        messages.remove(message.id());
    }

    /** The next calls of {@code method} get these responses. */
    public void fail(String method, MockResponse... responses) {
        failWhen(method, arguments -> true, responses);
    }

    public synchronized void failWhen(String method, Predicate<Json> when, MockResponse... responses) {
        Stream.of(responses).forEach(response -> troubles.add(new Trouble(method, when, response)));
    }

    public synchronized List<Sent> messages() {
        return List.copyOf(messages.values());
    }

    public List<String> texts() {
        return messages().stream().map(Sent::body).toList();
    }

    /** The arguments of each call so far. An upload's form is under "form". */
    public synchronized List<Json> calls(String method) {
        return calls.stream()
                .filter(call -> call.get("method").text().equals(method))
                .toList();
    }

    /** What real Telegram would have refused. */
    public synchronized List<String> violations() {
        return List.copyOf(violations);
    }

    public Sent await(String text) {
        return await(text, message -> true);
    }

    public Sent awaitButtons(String text) {
        return await(text, message -> !message.buttons().isEmpty());
    }

    /** Waits until the bot has handled all that was delivered, and has polled again. */
    public void awaitConfirmation() {
        Await.until(this::isAllConfirmed, () -> "the updates to be confirmed");
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        server.close();
    }

    private Sent await(String text, Predicate<Sent> also) {
        List<Sent> found = new ArrayList<>();
        Await.until(
                () -> found.addAll(messages().stream()
                        .filter(message -> message.text().contains(text) && also.test(message))
                        .toList()),
                () -> "\"" + text + "\" among " + texts());
        return found.get(found.size() - 1);
    }

    private synchronized boolean isAllConfirmed() {
        return unconfirmed.isEmpty();
    }

    private synchronized MockResponse answer(String path, String body) throws InterruptedException {
        String name = path.substring(path.lastIndexOf('/') + 1);
        if (path.equals("/file/bot" + TOKEN + "/files/" + name)) {
            return new MockResponse.Builder()
                    .body(new Buffer().write(files.get(name)))
                    .build();
        }
        if (!path.equals("/bot" + TOKEN + "/" + name)) {
            return error(401, "Unauthorized");
        }
        Json call = Json.parseOrAbsent(body).or(Json.object("form", body)).with("method", name);
        calls.add(call);
        for (Trouble trouble : troubles) {
            if (trouble.method().equals(name) && trouble.when().test(call)) {
                troubles.remove(trouble);
                return trouble.response();
            }
        }
        return switch (name) {
            case "getMe" -> ok(Json.object("username", "test_bot"));
            case "getUpdates" -> poll(call);
            case "sendMessage" -> write(call, nextMessage++);
            case "editMessageText" ->
                messages.containsKey(call.get("message_id").asLong(0))
                        ? write(call, call.get("message_id").asLong(0))
                        : error(400, "Bad Request: message to edit not found");
            case "deleteMessage" ->
                ok(Json.of(messages.remove(call.get("message_id").asLong(0)) != null));
            case "getFile" ->
                files.containsKey(call.get("file_id").text())
                        ? ok(Json.object(
                                "file_path", "files/" + call.get("file_id").text()))
                        : error(400, "Bad Request: file is too big");
            case "answerCallbackQuery", "setMyCommands", "sendDocument" -> ok(Json.of(true));
            default -> refuse("there is no method " + name);
        };
    }

    /** A later poll ends the one that is open. */
    private MockResponse poll(Json call) throws InterruptedException {
        if (!call.get("allowed_updates").equals(Json.of(List.of("message", "callback_query")))) {
            return refuse("allowed_updates persists, so it must be sent");
        }
        unconfirmed.removeIf(
                update -> update.get("update_id").asLong(0) < call.get("offset").asLong(0));
        long number = ++polls;
        notifyAll();
        while (unconfirmed.isEmpty() && call.get("timeout").asLong(0) > 0 && number == polls && !closed) {
            wait();
        }
        return number == polls
                ? ok(Json.of(unconfirmed.stream().limit(100).toList()))
                : error(409, "Conflict: terminated by other getUpdates request");
    }

    private MockResponse write(Json call, long id) {
        String raw = call.get("text").text();
        boolean isHtml = call.get("parse_mode").text().equals("HTML");
        Optional<String> text = isHtml ? BotHtml.visibleText(raw) : Optional.of(raw);
        Map<String, String> buttons = new LinkedHashMap<>();
        call.get("reply_markup")
                .get("inline_keyboard")
                .items()
                .forEach(row -> row.items()
                        .forEach(button -> buttons.put(
                                button.get("text").text(),
                                button.get("callback_data").text())));
        if (text.isEmpty()) {
            return refuse("can't parse entities: " + raw);
        }
        if (text.get().isBlank() || text.get().length() > 4096 || raw.getBytes(UTF_8).length > 32_768) {
            return refuse("message is empty or too long");
        }
        if (buttons.values().stream().anyMatch(data -> data.isEmpty() || data.getBytes(UTF_8).length > 64)) {
            return refuse("BUTTON_DATA_INVALID");
        }
        if (!call.get("link_preview_options").get("is_disabled").asBoolean(false)) {
            violations.add("a link would be fetched for a preview");
        }
        Sent before = messages.get(id);
        boolean keepsButtons = before != null && !call.get("reply_markup").isPresent();
        Sent sent = new Sent(
                id,
                call.get("chat_id").asLong(0),
                text.get(),
                isHtml ? raw : "",
                keepsButtons ? before.buttons() : buttons);
        return sent.equals(messages.put(id, sent))
                ? error(400, "Bad Request: message is not modified")
                : ok(Json.object("message_id", id));
    }

    private MockResponse refuse(String why) {
        violations.add(why);
        return error(400, "Bad Request: " + why);
    }

    private static MockResponse ok(Json result) {
        return new MockResponse.Builder()
                .body(Json.object("ok", true, "result", result).toString())
                .build();
    }
}
