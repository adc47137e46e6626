package dev.wick.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Proxy;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Plays the user's browser in a sign-in. It follows no redirect by itself. */
public final class Browser {
    private static final OkHttpClient CLIENT = new OkHttpClient.Builder()
            .followRedirects(false)
            .proxy(Proxy.NO_PROXY)
            .build();

    private Browser() {}

    /** Where the page at {@code address} sends the browser. */
    public static String redirectOf(String address) {
        try (Response response = open(address)) {
            return response.header("Location", "");
        }
    }

    public static int statusOf(String address) {
        try (Response response = open(address)) {
            return response.code();
        }
    }

    private static Response open(String address) {
        try {
            return CLIENT.newCall(new Request.Builder().url(address).build()).execute();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
