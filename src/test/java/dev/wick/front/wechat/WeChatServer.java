package dev.wick.front.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okhttp3.Headers;
import okio.Buffer;
import okio.ByteString;

/**
 * WeChat's bot API and file server on loopback. It notes each request that breaks the protocol, and limits sending as
 * users report. {@link WeChatPeerIT} holds it against Tencent's own client.
 */
public final class WeChatServer implements AutoCloseable {
    static final String OWNER = "owner@im.wechat";
    static final String LINK =
            "https://liteapp.weixin.qq.com/q/7GiQu1?qrcode=0123456789abcdef0123456789abcdef&bot_type=3";
    static final String PIN = "4321";

    /** Its clock is this far behind the machine's, so only the server's own times can tell which message came first. */
    private static final long SKEW_MILLIS = -120_000;

    /** {@code file} is the decrypted content of a picture or file, whose name or kind is then the text. */
    public record Sent(String id, String text, byte[] file) {}

    final List<Sent> sent = new CopyOnWriteArrayList<>();
    final List<String> faults = new CopyOnWriteArrayList<>();
    final List<String> methods = new CopyOnWriteArrayList<>();
    final AtomicInteger refusals = new AtomicInteger();

    /** The statuses that come before "confirmed". */
    final Queue<String> signInSteps = new ConcurrentLinkedQueue<>();

    volatile String token = "bot-token-0123456789abcdef";
    volatile int allowance = 10;

    /** A text that holds this is always refused. */
    volatile String forbidden = "\0";

    /** So many sends are taken, and then answered with a gateway's error. */
    final AtomicInteger lostReceipts = new AtomicInteger();

    private final MockWebServer server = new MockWebServer();
    private final List<Json> messages = new ArrayList<>();
    private final Set<String> clientIds = new HashSet<>();
    private final Map<String, byte[]> files = new HashMap<>();
    private final Map<String, Json> uploads = new HashMap<>();
    private String contextToken = "";
    private String withoutReceipt = "";
    private long ahead;
    private int left;
    private boolean isClosed;

    public WeChatServer() {
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) throws InterruptedException {
                try {
                    return answer(request).setHeader("Date", date()).build();
                } catch (AssertionError | GeneralSecurityException | RuntimeException e) {
                    faults.add(request.getUrl().encodedPath() + ": " + e);
                    return new MockResponse.Builder().code(400).build();
                }
            }
        });
        try {
            server.start(InetAddress.getByAddress("127.0.0.1", new byte[] {127, 0, 0, 1}), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String url() {
        return "http://127.0.0.1:" + server.getPort();
    }

    static Json text(String text) {
        return Json.object("type", 1, "text_item", Json.object("text", text));
    }

    public void say(String text) {
        say(text(text));
    }

    /** The owner writes, a few seconds after all that is in the chat. */
    synchronized void say(Json item) {
        ahead += 2000;
        deliver(message(item));
    }

    synchronized Json message(Json item) {
        return Json.object()
                .with(
                        "message_id",
                        Json.parseOwn(BigInteger.TWO
                                .pow(63)
                                .add(BigInteger.valueOf(messages.size()))
                                .toString()))
                .with("from_user_id", OWNER)
                .with("create_time_ms", now())
                .with("message_type", 1)
                .with("context_token", "context-" + messages.size())
                .with("item_list", List.of(item));
    }

    synchronized void deliver(Json message) {
        messages.add(message);
        if (message.get("from_user_id").text().equals(OWNER)
                && !message.get("group_id").isPresent()) {
            contextToken = message.get("context_token").text();
            left = allowance;
        }
        notifyAll();
    }

    /** Puts a file on the file server, and returns its "media". */
    synchronized Json store(byte[] content, byte[] key) throws GeneralSecurityException {
        String name = "stored-" + files.size();
        files.put(name, crypt(Cipher.ENCRYPT_MODE, key, content));
        return Json.object("full_url", url() + "/c2c/download?encrypted_query_param=" + name);
    }

    Sent hear(String words) {
        Await.until(
                () -> !saying(words).isEmpty(),
                () -> words + " in " + sent.stream().map(Sent::text).toList() + faults);
        return saying(words).get(saying(words).size() - 1);
    }

    public List<Sent> saying(String words) {
        return sent.stream().filter(message -> message.text().contains(words)).toList();
    }

    @Override
    public void close() {
        synchronized (this) {
            isClosed = true;
            notifyAll();
        }
        server.close();
    }

    private synchronized long now() {
        return System.currentTimeMillis() + SKEW_MILLIS + ahead;
    }

    private String date() {
        return DateTimeFormatter.RFC_1123_DATE_TIME
                .format(Instant.ofEpochMilli(now()).atZone(ZoneOffset.UTC))
                .replaceFirst(", (\\d) ", ", 0$1 ");
    }

    private synchronized MockResponse.Builder answer(RecordedRequest request)
            throws InterruptedException, GeneralSecurityException {
        String path = request.getUrl().encodedPath();
        Headers headers = request.getHeaders();
        if (path.startsWith("/c2c/")) {
            assertThat(headers.get("Authorization")).isNull();
            return transfer(request);
        }
        assertThat(path).startsWith("/ilink/bot/");
        String method = path.substring("/ilink/bot/".length());
        methods.add(method);
        assertThat(headers.get("iLink-App-Id")).isEqualTo("bot");
        assertThat(headers.get("iLink-App-ClientVersion")).containsOnlyDigits();
        if (method.equals("get_qrcode_status")) {
            assertThat(request.getMethod()).isEqualTo("GET");
            assertThat(request.getUrl().queryParameter("qrcode")).isEqualTo("code");
            return ok(status(request.getUrl().queryParameter("verify_code")));
        }
        assertThat(headers.get("Content-Type")).startsWith("application/json");
        assertThat(headers.get("AuthorizationType")).isEqualTo("ilink_bot_token");
        assertThat(Long.parseLong(new String(Base64.getDecoder().decode(headers.get("X-WECHAT-UIN")), UTF_8)))
                .isBetween(0L, 0xffffffffL);
        Json body = Json.parseOwn(request.getBody().utf8());
        if (method.equals("get_bot_qrcode")) {
            assertThat(request.getUrl().queryParameter("bot_type")).isEqualTo("3");
            assertThat(body.get("local_token_list").isArray()).isTrue();
            return ok(Json.object("qrcode", "code", "qrcode_img_content", LINK));
        }
        assertThat(body.get("base_info").get("channel_version").text()).isNotEmpty();
        assertThat(body.get("base_info").get("bot_agent").text()).isNotEmpty();
        if (!("Bearer " + token).equals(headers.get("Authorization"))) {
            return ok(Json.object("errcode", -14, "errmsg", "session timeout"));
        }
        boolean isRepeat = method.equals("sendmessage")
                && body.get("msg").get("client_id").text().equals(withoutReceipt);
        Json result = isRepeat ? Json.object("ret", 0) : call(method, body);
        if (method.equals("sendmessage") && lostReceipts.getAndDecrement() > 0) {
            withoutReceipt = body.get("msg").get("client_id").text();
            return new MockResponse.Builder().code(504);
        }
        return ok(result);
    }

    private Json call(String method, Json body) throws InterruptedException, GeneralSecurityException {
        switch (method) {
            case "getupdates" -> {
                return updates(body.get("get_updates_buf").text());
            }
            case "sendmessage" -> {
                return send(body.get("msg"));
            }
            case "getuploadurl" -> {
                assertThat(body.get("to_user_id").text()).isEqualTo(OWNER);
                assertThat(body.get("no_need_thumb").asBoolean(false)).isTrue();
                uploads.put(body.get("filekey").text(), body);
                return Json.object(
                        "upload_full_url",
                        url() + "/c2c/upload?filekey=" + body.get("filekey").text());
            }
            case "getconfig" -> {
                return Json.object("ret", 0, "typing_ticket", "ticket");
            }
            case "sendtyping" -> assertThat(body.get("typing_ticket").text()).isEqualTo("ticket");
            default -> assertThat(method).isIn("msg/notifystart", "msg/notifystop");
        }
        return Json.object("ret", 0);
    }

    private Json status(String pin) {
        if ("need_verifycode".equals(signInSteps.peek()) && !PIN.equals(pin)) {
            return Json.object("status", "need_verifycode");
        }
        String step = signInSteps.poll();
        if (step != null && !step.equals("need_verifycode")) {
            return Json.object("status", step, "redirect_host", "127.0.0.1:" + server.getPort());
        }
        return Json.object(
                "status",
                "confirmed",
                "bot_token",
                token,
                "ilink_bot_id",
                "b@im.bot",
                "baseurl",
                url(),
                "ilink_user_id",
                OWNER);
    }

    private Json updates(String cursor) throws InterruptedException {
        int start = cursor.isEmpty() ? 0 : Integer.parseInt(cursor);
        if (messages.size() == start && !isClosed) {
            wait(1000);
        }
        return Json.object(
                "ret",
                0,
                "msgs",
                List.copyOf(messages.subList(start, messages.size())),
                "get_updates_buf",
                String.valueOf(messages.size()));
    }

    private Json send(Json message) throws GeneralSecurityException {
        assertThat(message.get("to_user_id").text()).isEqualTo(OWNER);
        assertThat(List.of(
                        message.get("message_type").asLong(0),
                        message.get("message_state").asLong(0)))
                .containsOnly(2L);
        assertThat(clientIds.add(message.get("client_id").text())).isTrue();
        assertThat(message.get("context_token").text()).startsWith("context-");
        assertThat(message.get("item_list").items()).hasSize(1);
        if (left == 0 || contextToken.isEmpty() || message.toString().contains(forbidden)) {
            refusals.incrementAndGet();
            return Json.object("ret", -2);
        }
        left--;
        Json item = message.get("item_list").first();
        String id = String.valueOf(7_000_000_000_000_000_000L - sent.size());
        if (item.get("type").asLong(0) == 1) {
            assertThat(item.get("text_item").get("text").text()).isNotBlank().hasSizeLessThanOrEqualTo(4000);
            sent.add(new Sent(id, item.get("text_item").get("text").text(), null));
        } else {
            Json file = item.get(item.get("type").asLong(0) == 2 ? "image_item" : "file_item");
            Json media = file.get("media");
            assertThat(media.get("encrypt_type").asLong(0)).isEqualTo(1);
            byte[] key = HexFormat.of()
                    .parseHex(new String(
                            Base64.getDecoder().decode(media.get("aes_key").text()), UTF_8));
            sent.add(new Sent(
                    id,
                    file.get("file_name").text("a picture"),
                    crypt(
                            Cipher.DECRYPT_MODE,
                            key,
                            files.get(media.get("encrypt_query_param").text()))));
        }
        return Json.object("ret", 0, "message_id", Long.parseLong(id));
    }

    private MockResponse.Builder transfer(RecordedRequest request) throws GeneralSecurityException {
        if (request.getMethod().equals("GET")) {
            return new MockResponse.Builder()
                    .body(new Buffer().write(files.get(request.getUrl().queryParameter("encrypted_query_param"))));
        }
        String name = request.getUrl().queryParameter("filekey");
        Json announced = uploads.remove(name);
        byte[] sealed = request.getBody().toByteArray();
        byte[] content = crypt(
                Cipher.DECRYPT_MODE,
                HexFormat.of().parseHex(announced.get("aeskey").text()),
                sealed);
        assertThat(announced.get("filesize").asLong(0)).isEqualTo(sealed.length);
        assertThat(announced.get("rawsize").asLong(0)).isEqualTo(content.length);
        assertThat(announced.get("rawfilemd5").text())
                .isEqualTo(ByteString.of(content).md5().hex());
        files.put(name, sealed);
        return new MockResponse.Builder().setHeader("x-encrypted-param", name);
    }

    private static byte[] crypt(int direction, byte[] key, byte[] content) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES");
        cipher.init(direction, new SecretKeySpec(key, "AES"));
        return cipher.doFinal(content);
    }

    private static MockResponse.Builder ok(Json body) {
        return new MockResponse.Builder().body(body.toString());
    }
}
