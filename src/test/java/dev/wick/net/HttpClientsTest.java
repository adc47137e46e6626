package dev.wick.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.junit.jupiter.api.Test;

class HttpClientsTest {
    @Test
    void theEndOfARequestDoesNotWaitForAnAcknowledgement() throws IOException {
        try (Scratch scratch = new Scratch();
                ModelServer server = new ModelServer()) {
            HttpUrl url = HttpUrl.get(server.url() + "/models");
            List<Boolean> noDelay = new ArrayList<>();
            OkHttpClient client = HttpClients.forUrl(url, scratch.environment())
                    .addNetworkInterceptor(chain -> {
                        noDelay.add(chain.connection().socket().getTcpNoDelay());
                        return chain.proceed(chain.request());
                    })
                    .build();
            client.newCall(new Request.Builder().url(url).build()).execute().close();
            assertThat(noDelay).containsExactly(true);
        }
    }
}
