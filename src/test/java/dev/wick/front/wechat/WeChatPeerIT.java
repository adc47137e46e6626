package dev.wick.front.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Peers;
import dev.wick.testing.Run;
import dev.wick.testing.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import org.junit.jupiter.api.Test;

/** Tencent's own client signs in, polls, sends and carries files through the stand-in, which must find no fault in it. */
class WeChatPeerIT {
    @Test
    void tencentsClientAndTheStandInAgree() throws IOException, InterruptedException, GeneralSecurityException {
        try (Scratch scratch = new Scratch();
                WeChatServer chat = new WeChatServer()) {
            byte[] key = "0123456789abcdef".getBytes(UTF_8);
            Json media = chat.store("from the phone".getBytes(UTF_8), key)
                    .with("aes_key", Base64.getEncoder().encodeToString(key));
            chat.allowance = 3;
            chat.say(Json.object("type", 4, "file_item", Json.object("media", media, "file_name", "in.txt")));
            scratch.write("out.txt", "to the phone");
            scratch.variables.put("OPENCLAW_STATE_DIR", scratch.work.toString());

            Run run = Run.of(
                    scratch,
                    Peers.node(),
                    Path.of("src/test/resources/peers/wechat.mjs").toAbsolutePath(),
                    Peers.module("wechat", "@tencent-weixin/openclaw-weixin/dist/src"),
                    chat.url());

            assertThat(chat.faults).isEmpty();
            assertThat(run.output().lines())
                    .containsSubsequence(
                            "message 9223372036854775808",
                            "file from the phone",
                            "sent 7000000000000000000",
                            "refused -2",
                            "stale -14");
            assertThat(run.status()).isZero();
            assertThat(chat.sent).map(WeChatServer.Sent::text).containsExactly("你好", "out.txt", "a picture");
            assertThat(chat.hear("out.txt").file()).asString(UTF_8).isEqualTo("to the phone");
            assertThat(chat.hear("a picture").file()).asString(UTF_8).isEqualTo("to the phone");
        }
    }
}
