package dev.wick.front.wechat;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.IoFailure;
import dev.wick.base.Json;
import dev.wick.config.ConfigException;
import dev.wick.front.chat.ChatFailure;
import dev.wick.front.chat.ChatHttp;
import dev.wick.front.chat.Time;
import dev.wick.os.Environment;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.text.Normalizer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** Signs in at a terminal: shows a QR code, waits for the phone, and asks for the PIN if WeChat wants one. */
final class QrSignIn {
    private static final int MAX_CODES = 4;
    private static final int ATTEMPTS = 5;

    /** A server that does not hold a poll open would otherwise be polled flat out. */
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final HttpUrl apiBase;
    private final Environment environment;
    private final WeChat.Terminal terminal;
    private final BufferedReader keys;
    private final Cancellation cancellation;

    QrSignIn(HttpUrl apiBase, Environment environment, WeChat.Terminal terminal, Cancellation cancellation) {
        this.apiBase = apiBase;
        this.environment = environment;
        this.terminal = terminal;
        this.keys = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8));
        this.cancellation = cancellation;
    }

    SignIn run() throws ConfigException, IOException {
        try {
            for (int count = 0; count < MAX_CODES; count++) {
                WeChatApi api = new WeChatApi(apiBase, "", environment);
                Optional<SignIn> made = awaitPhone(api, showCode(api));
                if (made.isPresent()) {
                    return made.get();
                }
            }
        } catch (ChatFailure e) {
            throw new IoFailure(
                    phrase(
                            "Cannot sign in at {0} ({1}). Check the network, HTTPS_PROXY and \"wechat.apiBase\".",
                            apiBase.host(), e.explanation()),
                    e);
        }
        throw new ConfigException(
                phrase("None of {0} QR codes was confirmed. Run wick --wechat again for a new one.", MAX_CODES));
    }

    /** Returns the code's id. */
    private String showCode(WeChatApi api) throws ChatFailure {
        HttpUrl address =
                api.address("get_bot_qrcode").addQueryParameter("bot_type", "3").build();
        Json code = api.post(address, Json.object("local_token_list", List.of()), ChatHttp.CALL_SECONDS, cancellation)
                .body();
        String link = code.get("qrcode_img_content").text();
        if (!link.matches("\\p{Graph}{1,1000}")) {
            throw new ChatFailure(phrase("its answer was not complete"));
        }
        // The code comes last, so that a short terminal shows as much of it as it can.
        terminal.out().println(tr("Scan this code with WeChat, or open this link in WeChat:"));
        terminal.out().println(link);
        terminal.out().println(QrText.of(link, terminal.hasColours()));
        return code.get("qrcode").text();
    }

    /** Empty if a new code is needed. */
    private Optional<SignIn> awaitPhone(WeChatApi first, String code) throws ChatFailure, ConfigException, IOException {
        WeChatApi api = first;
        String pin = "";
        do {
            Json state = poll(api, code, pin);
            switch (state.get("status").text()) {
                case "confirmed" -> {
                    return Optional.of(signIn(api, state));
                }
                case "expired", "verify_code_blocked" -> {
                    terminal.out().println(tr("That code no longer works."));
                    return Optional.empty();
                }
                case "binded_redirect" ->
                    throw new ConfigException(
                            phrase(
                                    "WeChat says that this account already has this bot. Remove the bot in WeChat, and run wick --wechat again."));
                case "scaned_but_redirect" ->
                    api = new WeChatApi(
                            api.trusted(api.base.scheme() + "://"
                                            + state.get("redirect_host").text())
                                    .orElse(api.base),
                            "",
                            environment);
                case "need_verifycode" -> pin = askForPin(!pin.isEmpty());
                case "scaned" -> pin = "";
                default -> {}
            }
        } while (cancellation.sleep(PAUSE));
        throw new InterruptedIOException();
    }

    private Json poll(WeChatApi api, String code, String pin) throws ChatFailure {
        HttpUrl.Builder address = api.address("get_qrcode_status").addQueryParameter("qrcode", code);
        if (!pin.isEmpty()) {
            address.addQueryParameter("verify_code", pin);
        }
        return ChatFailure.retrying(
                        ATTEMPTS,
                        Time.REAL,
                        cancellation,
                        () -> api.send(
                                new Request.Builder().url(address.build()), WeChatApi.POLL_SECONDS, cancellation))
                .body();
    }

    private String askForPin(boolean isRepeat) throws ConfigException, IOException {
        terminal.out()
                .println(
                        isRepeat
                                ? tr("That was not the number. Type it again:")
                                : tr("Type the number that WeChat shows on the phone:"));
        String line = keys.readLine();
        if (line == null) {
            throw new ConfigException(
                    phrase("WeChat asks for a number, and there is no input. Run wick --wechat once in a terminal."));
        }
        return Normalizer.normalize(line, Normalizer.Form.NFKC).strip();
    }

    private SignIn signIn(WeChatApi api, Json state) throws ChatFailure {
        String named = state.get("baseurl").text();
        String baseUrl = named.isEmpty()
                ? apiBase.toString()
                : api.trusted(named).map(HttpUrl::toString).orElse("");
        SignIn made = new SignIn(
                state.get("bot_token").text(),
                state.get("ilink_bot_id").text(),
                state.get("ilink_user_id").text(),
                baseUrl,
                apiBase.toString());
        if (!made.isWhole()) {
            throw new ChatFailure(phrase("its answer was not complete"));
        }
        return made;
    }
}
