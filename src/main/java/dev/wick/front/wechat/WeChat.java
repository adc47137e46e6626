package dev.wick.front.wechat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.front.chat.ChatFailure;
import dev.wick.front.chat.ChatHttp;
import dev.wick.front.chat.ChatTransport;
import dev.wick.front.chat.Incoming;
import dev.wick.front.chat.Outage;
import dev.wick.front.chat.Time;
import dev.wick.os.Environment;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Consumer;
import okhttp3.HttpUrl;

/** Carries a bot's messages through WeChat's bot API. It has no buttons and no edits, and it limits sending. */
public final class WeChat implements ChatTransport {
    public static final String NAME = "WeChat";

    /** The owner's id in {@code front.chat}. Nobody else's messages get that far. */
    static final long OWNER = 1;

    /** WeChat does not state its limit. This is the figure that its users report. */
    private static final int SENDS_FOR_EACH_MESSAGE = 10;

    private static final int FROM_USER = 1;
    private static final int DOWNLOAD_ATTEMPTS = 3;
    private static final long COURTESY_SECONDS = 2;

    /** A server that does not hold a poll open would otherwise be polled flat out. */
    private static final Duration IDLE_PAUSE = Duration.ofMillis(250);

    /** Where a person signs in. */
    public record Terminal(InputStream in, PrintStream out, boolean hasColours) {}

    private final SignIn signIn;
    private final Environment environment;
    private final WeChatApi api;
    private final WeChatFiles files;
    private final WeChatState state;
    private final Outage outage;

    /** It is saved only when the messages before it have been handled. */
    private String nextCursor;

    /** The item whose send may have arrived although it failed. Its next attempt has the same id, by which WeChat can know it. */
    private Json unconfirmed = Json.ABSENT;

    private String clientId = "";
    private long lastPlace;
    private volatile boolean isConnected;
    private volatile String typingTicket = "";

    private WeChat(SignIn signIn, Environment environment, Consumer<Phrase> report)
            throws ConfigException, IOException {
        this.signIn = signIn;
        this.environment = environment;
        this.api = new WeChatApi(HttpUrl.get(signIn.baseUrl()), signIn.token(), environment);
        this.files = new WeChatFiles(api, environment);
        this.state = new WeChatState(environment, signIn);
        this.outage = new Outage("wechat", report);
        this.nextCursor = state.cursor();
    }

    /** Does nothing if a sign-in is stored. */
    public static void signIn(Settings settings, Environment environment, Terminal terminal, Cancellation cancellation)
            throws ConfigException, IOException {
        if (SignIn.saved(environment, apiBase(settings)).isEmpty()) {
            new QrSignIn(apiBase(settings), settings.forNetwork(environment), terminal, cancellation)
                    .run()
                    .save(environment);
        }
    }

    public static ChatTransport open(Settings settings, Environment environment, Consumer<Phrase> report)
            throws ConfigException, IOException {
        SignIn signIn = SignIn.saved(environment, apiBase(settings))
                .orElseThrow(() -> new ConfigException(phrase(
                        "You are not signed in to WeChat. Run wick --wechat once in a terminal, and scan its code.")));
        return new WeChat(signIn, settings.forNetwork(environment), report);
    }

    private static HttpUrl apiBase(Settings settings) throws ConfigException {
        return ChatHttp.apiBase(settings, "wechat", "https://ilinkai.weixin.qq.com");
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String account() {
        return signIn.account();
    }

    @Override
    public boolean isInteractive() {
        return false;
    }

    @Override
    public OptionalInt allowance() {
        return OptionalInt.of(SENDS_FOR_EACH_MESSAGE);
    }

    @Override
    public OptionalLong owner() {
        return OptionalLong.of(OWNER);
    }

    @Override
    public String connect(Cancellation cancellation) throws ConfigException {
        try {
            api.call("msg/notifystart", Json.object(), cancellation);
        } catch (WeChatFailure e) {
            requireFreshSignIn(e); // the first poll reports any other failure
        }
        isConnected = true;
        return "";
    }

    @Override
    public void disconnect() {
        if (isConnected) {
            api.tryCall("msg/notifystop", Json.object(), COURTESY_SECONDS, new Cancellation());
        }
    }

    @Override
    public List<Incoming> receive(Cancellation cancellation) throws ConfigException {
        state.keepCursor(nextCursor);
        Json batch = poll(cancellation);
        nextCursor = batch.get("get_updates_buf").text().isEmpty()
                ? nextCursor
                : batch.get("get_updates_buf").text();
        List<Incoming> heard = new ArrayList<>();
        for (Json message : batch.get("msgs").items()) {
            if (isFromOwner(message)) {
                state.keepContextToken(message.get("context_token").text(state.contextToken()));
                heard.addAll(itemsOf(message));
            }
        }
        if (heard.isEmpty()) {
            cancellation.sleep(IDLE_PAUSE);
        } else {
            Threads.start("chat typing", () -> startTyping(cancellation));
        }
        return heard;
    }

    @Override
    public List<Incoming> restore(List<Json> stored) {
        return stored.stream().<Incoming>map(WeChatMessage::new).toList();
    }

    @Override
    public long show(Outgoing message, Cancellation cancellation) throws ChatFailure {
        Json item = Json.object("type", 1, "text_item", Json.object("text", WeChatMarkdown.of(message.text())));
        return send(item, message.text().plain(), cancellation);
    }

    /** The caption would take a send of its own, so it is only kept for a quote of the file. */
    @Override
    public long upload(long chat, String name, byte[] content, String caption, Cancellation cancellation)
            throws ChatFailure {
        return send(files.upload(signIn.owner(), name, content, cancellation), caption, cancellation);
    }

    @Override
    public byte[] download(Incoming.File file, Cancellation cancellation) throws ChatFailure {
        if (file.size() > ChatHttp.MAX_FILE_BYTES) {
            throw WeChatFiles.tooLarge();
        }
        return ChatFailure.retrying(
                DOWNLOAD_ATTEMPTS,
                Time.REAL,
                cancellation,
                () -> files.download(Json.parseOrAbsent(file.id()), cancellation));
    }

    /** Returns absent if cancelled, and throws if waiting will not help. */
    private Json poll(Cancellation cancellation) throws ConfigException {
        for (int count = 1; !cancellation.isCancelled(); count++) {
            try {
                Json batch = api.post(
                                api.address("getupdates").build(),
                                Json.object("get_updates_buf", nextCursor),
                                WeChatApi.POLL_SECONDS,
                                cancellation)
                        .body();
                outage.end();
                return batch;
            } catch (WeChatFailure e) {
                requireFreshSignIn(e);
                if (!cancellation.isCancelled()) {
                    outage.begin(api.base.host(), e);
                }
                cancellation.sleep(ChatFailure.backOff(count));
            }
        }
        return Json.ABSENT;
    }

    private void requireFreshSignIn(WeChatFailure failure) throws ConfigException {
        if (failure.kind == WeChatFailure.Kind.STALE_SIGN_IN) {
            signIn.forget(environment);
            throw new ConfigException(
                    phrase(
                            "The sign-in to WeChat has expired. Run wick --wechat in a terminal, and scan its code again. Messages that wait are kept."));
        }
    }

    private boolean isFromOwner(Json message) {
        return message.get("from_user_id").text().equals(signIn.owner())
                && message.get("message_type").asLong(0) == FROM_USER
                && WeChatMessage.idText(message.get("group_id")).isEmpty();
    }

    private List<Incoming> itemsOf(Json message) {
        List<Incoming> items = new ArrayList<>();
        for (Json item : message.get("item_list").items()) {
            Json quote = item.get("ref_msg");
            Json quoted = state.sent(WeChatMessage.idText(
                    quote.get("svr_id").or(quote.get("message_item").get("msg_id"))));
            items.add(new WeChatMessage(Json.object()
                    .with("message", message.with("item_list", null, "context_token", null))
                    .with("item", item)
                    .with("index", items.size())
                    .with("quotes", quoted)));
        }
        return items;
    }

    /** Returns the message's place in the chat: its time by WeChat's clock, which also stamps the owner's messages. */
    private long send(Json item, String text, Cancellation cancellation) throws WeChatFailure {
        if (state.contextToken().isEmpty()) {
            throw new WeChatFailure(WeChatFailure.Kind.REFUSAL, phrase("a bot can only reply"));
        }
        clientId = item.equals(unconfirmed) ? clientId : "wick-" + UUID.randomUUID();
        unconfirmed = Json.ABSENT;
        Json message = Json.object()
                .with("from_user_id", "")
                .with("to_user_id", signIn.owner())
                .with("client_id", clientId)
                .with("message_type", 2)
                .with("message_state", 2)
                .with("context_token", state.contextToken())
                .with("item_list", List.of(item));
        WeChatApi.Answer answer;
        try {
            answer = api.post(
                    api.address("sendmessage").build(),
                    Json.object("msg", message),
                    ChatHttp.CALL_SECONDS,
                    cancellation);
        } catch (WeChatFailure e) {
            unconfirmed = e.kind == WeChatFailure.Kind.REFUSAL ? Json.ABSENT : item;
            throw e;
        }
        lastPlace = Math.max(lastPlace + 1, answer.time());
        String id = WeChatMessage.idText(answer.body().get("message_id"));
        if (!id.isEmpty()) {
            state.keepSent(id, lastPlace, text);
        }
        Threads.start("chat typing", () -> showTyping(false, cancellation));
        return lastPlace;
    }

    /** This is the only sign that a message has arrived, since a receipt would use up a send. */
    private void startTyping(Cancellation cancellation) {
        Json about = Json.object("ilink_user_id", signIn.owner(), "context_token", state.contextToken());
        if (typingTicket.isEmpty()) {
            typingTicket = api.tryCall("getconfig", about, COURTESY_SECONDS, cancellation)
                    .get("typing_ticket")
                    .text();
        }
        showTyping(true, cancellation);
    }

    private void showTyping(boolean isOn, Cancellation cancellation) {
        if (!typingTicket.isEmpty()) {
            api.tryCall(
                    "sendtyping",
                    Json.object("ilink_user_id", signIn.owner(), "typing_ticket", typingTicket, "status", isOn ? 1 : 2),
                    COURTESY_SECONDS,
                    cancellation);
        }
    }
}
