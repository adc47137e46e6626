package dev.wick.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.Credentials;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** Gives a proxy the name and password from its address. */
final class ProxyPasswords {
    private static final String HEADER = "Proxy-Authorization";

    private ProxyPasswords() {}

    static void applyTo(OkHttpClient.Builder client, Proxies.Choice choice) {
        if (choice.credentials().isEmpty()) {
            return;
        }
        String[] parts = choice.credentials().split(":", 2);
        String password = parts.length > 1 ? parts[1] : "";
        if (choice.proxy().type() == Proxy.Type.SOCKS) {
            Socks.ALL.add((InetSocketAddress) choice.proxy().address(), parts[0], password);
            return;
        }
        String basic = Credentials.basic(parts[0], password, UTF_8);
        // OkHttp asks this before it opens a tunnel. Inside one, the header would reach the server.
        client.proxyAuthenticator((route, response) -> {
            Request request = response.request();
            return request.method().equals("CONNECT") && request.header(HEADER) == null ? signed(request, basic) : null;
        });
        client.addNetworkInterceptor(
                chain -> chain.proceed(chain.request().isHttps() ? chain.request() : signed(chain.request(), basic)));
    }

    private static Request signed(Request request, String basic) {
        return request.newBuilder().header(HEADER, basic).build();
    }

    /** Java's sockets ask one authenticator for the whole process, so it knows the passwords of all proxies. */
    private static final class Socks extends Authenticator {
        static final Socks ALL = new Socks();

        private final Map<InetSocketAddress, PasswordAuthentication> logins = new ConcurrentHashMap<>();

        void add(InetSocketAddress proxy, String user, String password) {
            logins.put(
                    proxy,
                    new PasswordAuthentication(asSent(user), asSent(password).toCharArray()));
            Authenticator.setDefault(this);
        }

        @Override
        protected @Nullable PasswordAuthentication getPasswordAuthentication() {
            return logins.get(InetSocketAddress.createUnresolved(getRequestingHost(), getRequestingPort()));
        }

        /** Java sends each character as one byte, and proxies expect UTF-8. */
        private static String asSent(String text) {
            return new String(text.getBytes(UTF_8), ISO_8859_1);
        }
    }
}
