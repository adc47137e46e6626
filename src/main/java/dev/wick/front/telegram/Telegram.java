package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Untranslated;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.front.chat.ChatFailure;
import dev.wick.front.chat.ChatHttp;
import dev.wick.front.chat.ChatTransport;
import dev.wick.front.chat.Incoming;
import dev.wick.front.chat.RichText;
import dev.wick.front.chat.Time;
import dev.wick.front.common.SlashCommands;
import dev.wick.os.Environment;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Secrets;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.MultipartBody;
import okhttp3.RequestBody;

/** Carries a bot's messages through the Telegram Bot API. */
public final class Telegram implements ChatTransport {
    public static final String NAME = "Telegram";
    public static final String TOKEN_VARIABLE = "TELEGRAM_BOT_TOKEN";

    private static final int TRANSFER_ATTEMPTS = 3;

    private final BotApi api;
    private final Time time;
    private final Poller poller;

    Telegram(BotApi api, Time time, Consumer<Phrase> report) {
        this.api = api;
        this.time = time;
        this.poller = new Poller(api, time, report);
    }

    public static ChatTransport open(Settings settings, Environment environment, Consumer<Phrase> report)
            throws ConfigException, IOException {
        String token = environment
                .get(TOKEN_VARIABLE)
                .orElseThrow(() -> new ConfigException(phrase(
                        "There is no Telegram bot token. Get one from @BotFather, and set {0} or pass --bot-token.",
                        TOKEN_VARIABLE)));
        if (!token.matches("\\d{1,19}:[\\w-]+") || token.length() < Secrets.SHORTEST) {
            throw new ConfigException(
                    phrase(
                            "The Telegram bot token has the wrong form. Copy it again from @BotFather. It has digits, a colon and a long key."));
        }
        HttpUrl apiBase = ChatHttp.apiBase(settings, "telegram", "https://api.telegram.org");
        return new Telegram(new BotApi(token, apiBase, settings.forNetwork(environment)), Time.REAL, report);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String account() {
        return api.botId();
    }

    @Override
    public Set<String> secretVariables() {
        return Set.of(TOKEN_VARIABLE);
    }

    @Override
    public Answer.Source source() {
        return Answer.Source.TELEGRAM;
    }

    @Override
    public String connect(Cancellation cancellation) throws ConfigException {
        String name = poller.connect(cancellation);
        return name.isEmpty() ? "" : "@" + name;
    }

    @Override
    public List<Incoming> receive(Cancellation cancellation) throws ConfigException {
        return List.copyOf(poller.next(cancellation));
    }

    @Override
    public List<Incoming> restore(List<Json> stored) {
        return stored.stream().<Incoming>map(TelegramUpdate::new).toList();
    }

    @Override
    public long show(Outgoing message, Cancellation cancellation) throws ApiFailure {
        try {
            return write(message, Json.object("text", html(message.text()), "parse_mode", "HTML"), cancellation);
        } catch (ApiFailure e) {
            if (e.code() != 400) {
                throw e;
            }
            return write(message, Json.object("text", message.text().plain()), cancellation);
        }
    }

    /** Telegram keeps a menu for each language, so even with one language set, each is written again. */
    @Override
    public void offer(
            List<SlashCommands.Row> commands, Function<String, Catalogue> languageOf, Cancellation cancellation) {
        for (String code : Catalogue.names().keySet()) {
            Catalogue language = languageOf.apply(code);
            Json menu = Json.object(
                    "commands",
                    Json.array(
                            commands,
                            row -> Json.object("command", row.name(), "description", language.text(row.meaning()))));
            // The menu with no code is for all languages that have none of their own.
            api.tryCall(
                    "setMyCommands",
                    code.equals(Catalogue.ENGLISH.code()) ? menu : menu.with("language_code", code),
                    cancellation);
        }
    }

    @Override
    public void acknowledge(Incoming press, String remark, Cancellation cancellation) {
        Json id = new TelegramUpdate(press.stored()).press().get("id");
        api.tryCall("answerCallbackQuery", Json.object("callback_query_id", id, "text", remark), cancellation);
    }

    @Override
    public void delete(long chat, long messageId, Cancellation cancellation) {
        api.tryCall("deleteMessage", Json.object("chat_id", chat, "message_id", messageId), cancellation);
    }

    /** A picture is shown as one, unless Telegram refuses that. */
    @Override
    public long upload(long chat, String name, byte[] content, String caption, Cancellation cancellation)
            throws ChatFailure {
        Function<String, RequestBody> form = field -> new MultipartBody.Builder()
                .setType(MultipartBody.FORM)
                .addFormDataPart("chat_id", String.valueOf(chat))
                .addFormDataPart("caption", caption)
                .addFormDataPart(field, name, RequestBody.create(content, MediaType.get("application/octet-stream")))
                .build();
        if (name.matches("(?i).*\\.(png|jpe?g|webp)")) {
            try {
                return upload("sendPhoto", form.apply("photo"), cancellation);
            } catch (ApiFailure e) {
                if (e.code() != 400) {
                    throw e;
                }
            }
        }
        return upload("sendDocument", form.apply("document"), cancellation);
    }

    private long upload(String method, RequestBody form, Cancellation cancellation) throws ChatFailure {
        Json sent = ChatFailure.retrying(
                TRANSFER_ATTEMPTS, time, cancellation, () -> api.upload(method, form, cancellation));
        return sent.get("message_id").asLong(0);
    }

    @Override
    public byte[] download(Incoming.File file, Cancellation cancellation) throws ChatFailure {
        if (file.size() > ChatHttp.MAX_FILE_BYTES) {
            throw new ChatFailure(phrase("Telegram lets a bot fetch at most 20 MB"));
        }
        return ChatFailure.retrying(TRANSFER_ATTEMPTS, time, cancellation, () -> api.download(file.id(), cancellation));
    }

    private long write(Outgoing outgoing, Json text, Cancellation cancellation) throws ApiFailure {
        // For a preview, Telegram would fetch any address that the model wrote, with whatever it put there.
        Json message =
                text.with("chat_id", outgoing.chat()).with("link_preview_options", Json.object("is_disabled", true));
        if (!outgoing.buttons().isEmpty() || outgoing.hadButtons()) {
            Json rows = Json.array(
                    outgoing.buttons(),
                    row -> Json.array(
                            row, button -> Json.object("text", button.label(), "callback_data", button.data())));
            message = message.with("reply_markup", Json.object("inline_keyboard", rows));
        }
        if (outgoing.replaces() != 0 && edit(message.with("message_id", outgoing.replaces()), cancellation)) {
            return outgoing.replaces();
        }
        return api.call("sendMessage", message.with("disable_notification", outgoing.isSilent()), cancellation)
                .get("message_id")
                .asLong(0);
    }

    /** Returns false if the message is gone, as when the user has deleted it. */
    private boolean edit(Json message, Cancellation cancellation) throws ApiFailure {
        try {
            api.call("editMessageText", message, cancellation);
            return true;
        } catch (ApiFailure e) {
            if (!e.isMessageGone() && !e.isMessageUnchanged()) {
                throw e;
            }
            return e.isMessageUnchanged();
        }
    }

    static String html(RichText text) {
        return text.spans().stream().map(Telegram::html).collect(joining());
    }

    @Untranslated
    private static String html(RichText.Span span) {
        String html = span.text().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        if (!span.language().isEmpty()) {
            html = "<code class=\"language-" + span.language() + "\">" + html + "</code>";
        }
        for (int i = span.marks().size() - 1; i >= 0; i--) {
            String tag = switch (span.marks().get(i)) {
                case BOLD -> "b";
                case ITALIC -> "i";
                case STRIKE -> "s";
                case CODE -> "code";
                case BLOCK -> "pre";
            };
            html = "<" + tag + ">" + html + "</" + tag + ">";
        }
        return html;
    }
}
