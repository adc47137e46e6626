package dev.wick.net;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoFailure;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.security.cert.CertPathBuilderException;
import javax.net.ssl.SSLHandshakeException;
import okhttp3.Interceptor;
import okhttp3.Response;

/** Names the two things in an office network that stop a request: an unknown authority, and a proxy that refuses. */
record Obstacles(Proxy proxy) implements Interceptor {
    @Override
    public Response intercept(Chain chain) throws IOException {
        Response response;
        try {
            response = chain.proceed(chain.request());
        } catch (SSLHandshakeException e) {
            if (!hasUnknownAuthority(e)) {
                throw e;
            }
            throw new IoFailure(
                    phrase(
                            "The server's certificate is from an authority that wick does not know. If your network has its own, name its PEM file in the setting \"caFile\" or in SSL_CERT_FILE."),
                    e);
        } catch (IOException e) {
            // OkHttp and the JDK tell these apart only by their words.
            if (String.valueOf(e.getMessage())
                    .matches(
                            "Failed to authenticate with proxy|.* for CONNECT: 401|SOCKS : (authentication failed|No acceptable methods)")) {
                throw refusal();
            }
            throw e;
        }
        if (response.code() == 407 && proxy.type() == Proxy.Type.HTTP) {
            response.close();
            throw refusal();
        }
        return response;
    }

    private IOException refusal() {
        InetSocketAddress address = (InetSocketAddress) proxy.address();
        return new IoFailure(phrase(
                "The proxy {0}:{1} wants the right name and password. Write them in its address, as in http://name:password@host:8080.",
                address.getHostString(), address.getPort()));
    }

    private static boolean hasUnknownAuthority(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertPathBuilderException) {
                return true;
            }
        }
        return false;
    }
}
