package dev.wick.front.wechat;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.front.chat.ChatFailure;
import dev.wick.front.chat.ChatHttp;
import dev.wick.os.Environment;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.UUID;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;

/** Carries files to and from WeChat's file servers, which hold them encrypted. These servers never get the token. */
record WeChatFiles(WeChatApi api, Environment environment) {
    private static final String USUAL_SERVER = "https://novac2c.cdn.weixin.qq.com/c2c/";
    private static final int KEY_BYTES = 16;
    private static final HexFormat HEX = HexFormat.of();

    /** {@code file} is the part of an item that has the "media". */
    byte[] download(Json file, Cancellation cancellation) throws ChatFailure {
        Json media = file.get("media");
        HttpUrl usual = usual("download")
                .addQueryParameter(
                        "encrypted_query_param",
                        media.get("encrypt_query_param").text())
                .build();
        ChatHttp.Reply reply =
                transfer(media.get("full_url").text(usual.toString()), new Request.Builder(), cancellation);
        if (reply.isTooLarge()) {
            throw tooLarge();
        }
        try {
            byte[] key = keyOf(file);
            return key.length == 0 ? reply.body() : crypt(Cipher.DECRYPT_MODE, key, reply.body());
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new ChatFailure(phrase("it cannot be decrypted"));
        }
    }

    /** Returns the item that shows the file in a message. */
    Json upload(String owner, String name, byte[] content, Cancellation cancellation) throws ChatFailure {
        if (content.length > ChatHttp.MAX_FILE_BYTES) {
            throw tooLarge();
        }
        boolean isPicture = name.matches("(?i).*\\.(png|jpe?g|gif|webp)");
        byte[] key = new byte[KEY_BYTES];
        new SecureRandom().nextBytes(key);
        byte[] sealed;
        byte[] digest;
        try {
            sealed = crypt(Cipher.ENCRYPT_MODE, key, content);
            digest = MessageDigest.getInstance("MD5").digest(content);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java has AES and MD5", e);
        }
        String fileKey = UUID.randomUUID().toString().replace("-", "");
        Json request = Json.object()
                .with("filekey", fileKey)
                .with("media_type", isPicture ? 1 : 3)
                .with("to_user_id", owner)
                .with("rawsize", content.length)
                .with("rawfilemd5", HEX.formatHex(digest))
                .with("filesize", sealed.length)
                .with("no_need_thumb", true)
                .with("aeskey", HEX.formatHex(key));
        Json media = Json.object()
                .with(
                        "encrypt_query_param",
                        store(api.call("getuploadurl", request, cancellation), fileKey, sealed, cancellation))
                .with(
                        "aes_key",
                        Base64.getEncoder().encodeToString(HEX.formatHex(key).getBytes(UTF_8)))
                .with("encrypt_type", 1);
        if (isPicture) {
            return Json.object("type", 2, "image_item", Json.object("media", media, "mid_size", sealed.length));
        }
        return Json.object(
                "type",
                4,
                "file_item",
                Json.object("media", media, "file_name", name, "len", String.valueOf(content.length)));
    }

    static ChatFailure tooLarge() {
        return new ChatFailure(phrase("it is over 20 MB"));
    }

    /** Returns what the file can be fetched by. */
    private String store(Json place, String fileKey, byte[] sealed, Cancellation cancellation) throws ChatFailure {
        String address = place.get("upload_full_url").text().strip();
        if (address.isEmpty() && !place.get("upload_param").text().isEmpty()) {
            address = usual("upload")
                    .addQueryParameter(
                            "encrypted_query_param", place.get("upload_param").text())
                    .addQueryParameter("filekey", fileKey)
                    .toString();
        }
        RequestBody body = RequestBody.create(sealed, MediaType.get("application/octet-stream"));
        String receipt = transfer(address, new Request.Builder().post(body), cancellation)
                .headers()
                .get("x-encrypted-param");
        if (receipt == null) {
            throw new ChatFailure(phrase("its answer was not complete"));
        }
        return receipt;
    }

    private ChatHttp.Reply transfer(String address, Request.Builder request, Cancellation cancellation)
            throws ChatFailure {
        HttpUrl url =
                api.trusted(address).orElseThrow(() -> new ChatFailure(phrase("WeChat named no safe address for it")));
        try {
            ChatHttp.Reply reply = WeChatApi.exchange(
                    new ChatHttp(url, "", environment), request.url(url), ChatHttp.TRANSFER_SECONDS, cancellation);
            if (reply.status() != 200) {
                throw new ChatFailure(Phrase.plain("HTTP " + reply.status()));
            }
            return reply;
        } catch (IOException e) {
            throw new ChatFailure(IoErrors.describe(e));
        }
    }

    private static HttpUrl.Builder usual(String action) {
        return HttpUrl.get(USUAL_SERVER + action).newBuilder();
    }

    /** WeChat writes a key in three ways, and a picture may have none. */
    private static byte[] keyOf(Json file) {
        if (!file.get("aeskey").text().isEmpty()) {
            return HEX.parseHex(file.get("aeskey").text());
        }
        byte[] key = Base64.getDecoder().decode(file.get("media").get("aes_key").text());
        return key.length == 2 * KEY_BYTES ? HEX.parseHex(new String(key, UTF_8)) : key;
    }

    @SuppressWarnings("InsecureCryptoUsage") // WeChat has chosen the mode
    private static byte[] crypt(int direction, byte[] key, byte[] content) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/ECB/PKCS5Padding");
        cipher.init(direction, new SecretKeySpec(key, "AES"));
        return cipher.doFinal(content);
    }
}
