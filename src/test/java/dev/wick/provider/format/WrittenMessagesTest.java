package dev.wick.provider.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.protocol.Message;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class WrittenMessagesTest {
    private final WrittenMessages written = new WrittenMessages();

    @Test
    void aMessageIsFormattedOnceAndSentAsTheSameBytes() {
        Message message = Message.User.of("一\n\"😀\"");
        Json plain = Json.object("content", ((Message.User) message).texts());
        written.of(message, key -> List.of(plain));
        Json cached = written.of(message, key -> List.of()).get(0);
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        Json.object("first", cached, "all", List.of(cached, plain, cached.with("more", 1)))
                .writeTo(sent);
        assertThat(sent.toString(UTF_8))
                .isEqualTo(Json.object("first", plain, "all", List.of(plain, plain, plain.with("more", 1)))
                        .toString());
    }
}
