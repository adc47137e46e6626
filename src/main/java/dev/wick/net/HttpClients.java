package dev.wick.net;

import dev.wick.os.Environment;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/** Starts a client for one server, on the one pool of connections. It follows no redirect, since each caller has its own rules for those. */
public final class HttpClients {
    private static final Duration CONNECT_TIME = Duration.ofSeconds(15);

    private static final ConnectionPool POOL = new ConnectionPool();

    private HttpClients() {}

    public static OkHttpClient.Builder forUrl(HttpUrl url, Environment environment) throws IOException {
        Proxies.Choice proxy = Proxies.choose(environment, url.isHttps(), url.host(), url.port());
        OkHttpClient.Builder builder = new OkHttpClient.Builder()
                .connectionPool(POOL)
                .connectTimeout(CONNECT_TIME)
                .followRedirects(false)
                .proxy(proxy.proxy());
        if (url.isHttps()) {
            Authorities.applyTo(builder, environment);
        } else {
            builder.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT)); // spares loading TLS
        }
        ProxyPasswords.applyTo(builder, proxy);
        return builder.addInterceptor(new Obstacles(proxy.proxy())).addNetworkInterceptor(HttpClients::sendAtOnce);
    }

    /** Otherwise the end of a large request can wait 40 ms or more for the server to acknowledge the rest. */
    private static Response sendAtOnce(Interceptor.Chain chain) throws IOException {
        Objects.requireNonNull(chain.connection()).socket().setTcpNoDelay(true);
        return chain.proceed(chain.request());
    }

    /** Does the slow part of making the first client, in which the JDK sets up its logging and time zones. */
    public static void load() {
        new OkHttpClient.Builder()
                .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
                .build();
    }
}
